#!/usr/bin/env bash
# Prints a folder for the PATH that has OpenAI's Codex. Installs it on first use.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

version=0.177.4
folder=$cache/codex-$version

if [[ ! -x $folder/node_modules/.bin/codex ]]; then
  # Installed aside and linked into place, so that neither a crash nor a second caller leaves half of it.
  mkdir -p "$cache"
  draft=$(mktemp -d "$folder.XXXXXX")
  npm install --prefix "$draft" --ignore-scripts --no-audit --no-fund --loglevel=error "@openai/codex@$version" >&2
  ln -sfn "$(basename "$draft")" "$folder"
fi
echo "$folder/node_modules/.bin"
