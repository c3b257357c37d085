- uses: actions/setup-python@v6 # It reads .python-version, if you have one.
- name: Install the dependencies of your Python code
  run: |
    python3 -m venv .venv
    . .venv/bin/activate
    @COMMANDS@
    echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
