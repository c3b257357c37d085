#!/usr/bin/env bash
# Installs what the tests use, then runs them. Arguments go to `cargo test`.
# The first run also downloads the embedding models into the usual Hugging Face cache.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=()
need() { command -v "$1" >/dev/null || packages+=("$2"); }
need git git
need patch patch
need chromium chromium
[[ $(uname) != Linux ]] || need bwrap bubblewrap
python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3 python3-venv)

if ((${#packages[@]})); then
  if ! command -v apt-get >/dev/null; then
    echo "The tests need these programs on the PATH: ${packages[*]}" >&2
    exit 1
  fi
  as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}"
fi

tools=$PWD/target/test-tools
if ! cmp -s tests/requirements.txt "$tools/requirements.txt"; then
  python3 -m venv --clear "$tools"
  "$tools/bin/pip" install --quiet --requirement tests/requirements.txt
  cp tests/requirements.txt "$tools"
fi
export PATH=$tools/bin:$PATH
ORT_DYLIB_PATH=$(find "$tools" -name 'libonnxruntime.*' -print -quit)
export ORT_DYLIB_PATH

cargo test --workspace --locked "$@"
