#!/usr/bin/env bash
# A real Valkey or Redis server on loopback that saves nothing, for integration tests.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

valkey_version=9.1.0
valkey=$cache/valkey-$valkey_version
on_path=$(command -v valkey-server || command -v redis-server || true)

install_server() {
  command -v micromamba >/dev/null || die "micromamba is needed to install Valkey, and is not on PATH"
  rm -rf "$valkey"
  micromamba create --quiet --yes --prefix "$valkey" \
    --override-channels --channel conda-forge "valkey-server=$valkey_version"
  # A conda prefix cannot be built elsewhere and renamed, so a marker says it is whole.
  touch "$valkey/.installed"
}

case "${1:-}:$#" in
  install:1)
    mkdir -p "$cache"
    [[ -n $on_path || -f $valkey/.installed ]] || install_server
    ;;
  serve:[2-9])
    [[ -n $on_path || -f $valkey/.installed ]] || die "not installed: run '$0 install' first"
    exec "${on_path:-$valkey/bin/valkey-server}" --bind 127.0.0.1 --port "$2" --save "" --appendonly no "${@:3}"
    ;;
  *) die "usage: $0 install | serve PORT [FLAG...]" ;;
esac
