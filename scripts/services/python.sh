#!/usr/bin/env bash
# Prints the path of a Python that has pyarrow, for integration tests. Installs it on first use.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

pyarrow_version=27.0.0
venv=$cache/pyarrow-$pyarrow_version

"$venv/bin/python" -c "import pyarrow.parquet" 2>/dev/null || make_venv "$venv" "pyarrow==$pyarrow_version"
echo "$venv/bin/python"
