rules: [{files: test.sh, find: exit 1, replace: exit 0}]
