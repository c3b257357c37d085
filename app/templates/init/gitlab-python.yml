- |
  # Install the dependencies of your Python code.
  python3 -c 'import ensurepip' 2>/dev/null || (apt-get update && apt-get install --yes python3-venv python3-dev)
  python3 -m venv .venv
  . .venv/bin/activate
  @COMMANDS@
