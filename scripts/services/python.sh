#!/usr/bin/env bash
# Prints the path of a Python that has pyarrow, for integration tests. Installs it on first use.
set -euo pipefail

pyarrow_version=27.0.0

cache=${LONGHAUL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/longhaul}
venv=$cache/pyarrow-$pyarrow_version

has_pyarrow() {
  "$1/bin/python" -c "import pyarrow.parquet" 2>/dev/null
}

if ! has_pyarrow "$venv"; then
  command -v python3 >/dev/null || {
    echo "python.sh: python3 is needed, and is not on PATH" >&2
    exit 1
  }
  # Built aside and linked into place, so that neither a crash nor a second caller leaves half of one.
  mkdir -p "$cache"
  draft=$(mktemp -d "$venv.XXXXXX")
  trap 'rm -rf "$draft"' EXIT
  python3 -m venv "$draft" >&2
  "$draft/bin/python" -m pip install --quiet --disable-pip-version-check --only-binary :all: \
    "pyarrow==$pyarrow_version" >&2
  ln -sfn "$(basename "$draft")" "$venv"
  trap - EXIT
fi

echo "$venv/bin/python"
