#!/usr/bin/env bash
# Prints the path of a Python that has the reference libraries of the integration tests. Installs it on first use.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

packages=(pyarrow==27.0.0 scipy==1.17.1 statsmodels==0.15.0 lifelines==0.30.3)
venv=$cache/python-$(cksum <<<"${packages[*]}" | cut -d' ' -f1)

"$venv/bin/python" -c "import pyarrow.parquet, statsmodels" 2>/dev/null || make_venv "$venv" "${packages[@]}"
echo "$venv/bin/python"
