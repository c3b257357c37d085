criterion: Two gives four
probes:
  - command: {run: sh test.sh 2 4}
---
criterion: Five gives ten
probes:
  - command: {run: sh test.sh 5 10}
