#!/usr/bin/env bash
# Real all-MiniLM-L6-v2 embeddings behind an OpenAI-compatible endpoint, for integration tests.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

onnxruntime_version=1.32.0
tokenizers_version=1.0.0
model=all-MiniLM-L6-v2
revision=751bff37182d3f1213fa05d7196b954e230abad9

venv=$cache/onnxruntime-$onnxruntime_version-tokenizers-$tokenizers_version
onnx=$cache/$model-${revision:0:8}.onnx
tokenizer=$cache/$model-${revision:0:8}-tokenizer.json

case "${1:-}:$#" in
  install:1)
    [[ -x $venv/bin/python ]] ||
      make_venv "$venv" --no-deps "onnxruntime==$onnxruntime_version" "tokenizers==$tokenizers_version" numpy==2.4.6
    [[ -f $onnx ]] || download "Xenova/$model" "$revision" onnx/model.onnx "$onnx"
    [[ -f $tokenizer ]] || download "Xenova/$model" "$revision" tokenizer.json "$tokenizer"
    ;;
  serve:2)
    [[ -x $venv/bin/python && -f $onnx && -f $tokenizer ]] || die "not installed: run '$0 install' first"
    exec "$venv/bin/python" "$here/embeddings.py" "$onnx" "$tokenizer" "$2"
    ;;
  *) die "usage: $0 install | serve PORT" ;;
esac
