#!/usr/bin/env bash
# Prints the path of a Python that has Inspect, whose logs Longhaul reads. Installs it on first use.
# Any arguments are further packages, which get a Python of their own.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

version=0.3.298
venv=$cache/inspect-$version${1:+-$*}

[[ -x $venv/bin/python ]] || make_venv "$venv" "inspect-ai==$version" "$@"
echo "$venv/bin/python"
