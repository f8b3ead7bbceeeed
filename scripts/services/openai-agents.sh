#!/usr/bin/env bash
# Prints a folder for the PATH whose python3 has openai-agents, for the example harness. Installs it on first use.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

version=0.30.0
venv=$cache/openai-agents-$version

if [[ ! -x $venv/bin/python ]]; then
  make_venv "$venv" "openai-agents==$version"
  # A confined harness cannot write beside its packages, so it would compile them at every start.
  "$venv/bin/python" -c "import agents, agents.mcp, openai.resources.responses"
fi
echo "$venv/bin"
