#!/usr/bin/env bash
# Prints the path of a Python that has OpenEnv and verifiers, with their commands beside it. Installs it on first use.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

venv=$cache/openenv-$(cksum <"$here/openenv.txt" | cut -d' ' -f1)

[[ -x $venv/bin/python ]] || make_venv "$venv" --no-deps --requirement "$here/openenv.txt"
echo "$venv/bin/python"
