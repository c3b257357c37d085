rules: [{files: double.sh, find: +, replace: '*'}]
