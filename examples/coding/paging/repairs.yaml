# For `specprobe work --self-test`: what to do when the failure log holds `when`.
rules:
  - when: AssertionError
    files: catalogue/*.py
    find: start + size - 1]
    replace: start + size]
