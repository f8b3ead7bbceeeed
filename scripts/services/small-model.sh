#!/usr/bin/env bash
# A real small model behind a real OpenAI-compatible server, for integration tests.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

llama_version=9222
# The 360M model is too slow on two cores.
model=SmolLM2-135M-Instruct
revision=12fd25f77366fa6b3b4b768ec3050bf629380bac

llama=$cache/llama.cpp-$llama_version
gguf=$cache/$model-${revision:0:8}-q8_0.gguf

install_server() {
  command -v micromamba >/dev/null || die "micromamba is needed to install llama.cpp, and is not on PATH"
  rm -rf "$llama"
  micromamba create --quiet --yes --prefix "$llama" \
    --override-channels --channel conda-forge "llama.cpp=$llama_version=cpu*"
  # A conda prefix cannot be built elsewhere and renamed, so a marker says it is whole.
  touch "$llama/.installed"
}

install_model() {
  work=$(mktemp -d "$cache/convert.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  for file in config.json tokenizer.json model.safetensors; do
    download "HuggingFaceTB/$model" "$revision" "$file" "$work/$file"
  done
  make_venv "$work/venv" --no-deps gguf==0.19.0 numpy==2.4.6 PyYAML==6.0.5
  convert "$work"
  mv "$work/model.gguf" "$gguf"
}

# llama.cpp's general converter needs PyTorch, gigabytes that this one model can do without.
convert() {
  "$1/venv/bin/python" - "$1" <<'PYTHON'
import json, sys
from pathlib import Path
import gguf
import numpy as np

work = Path(sys.argv[1])
config = json.loads((work / "config.json").read_bytes())
tokenizer = json.loads((work / "tokenizer.json").read_bytes())

out = gguf.GGUFWriter(work / "model.gguf", "llama")
out.add_block_count(config["num_hidden_layers"])
out.add_context_length(config["max_position_embeddings"])
out.add_embedding_length(config["hidden_size"])
out.add_feed_forward_length(config["intermediate_size"])
out.add_head_count(config["num_attention_heads"])
out.add_head_count_kv(config["num_key_value_heads"])
out.add_layer_norm_rms_eps(config["rms_norm_eps"])
out.add_rope_freq_base(config["rope_theta"])

vocab = tokenizer["model"]["vocab"]
tokens = sorted(vocab, key=vocab.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
out.add_tokenizer_model("gpt2")
out.add_tokenizer_pre("smollm")
out.add_token_list(tokens)
out.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
out.add_token_merges(tokenizer["model"]["merges"])
out.add_bos_token_id(config["bos_token_id"])
out.add_eos_token_id(config["eos_token_id"])
out.add_add_bos_token(False)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
head_size = config["hidden_size"] // config["num_attention_heads"]
q8 = gguf.GGMLQuantizationType.Q8_0
for name, tensor in gguf.utility.SafetensorsLocal(work / "model.safetensors").tensors.items():
    assert tensor.dtype == "BF16", name
    # NumPy has no bfloat16, which is the top half of a float32.
    bits = tensor.mmap_bytes().view(np.uint16).astype(np.uint32) << 16
    weights = bits.view(np.float32).reshape(tensor.shape)
    if "q_proj" in name or "k_proj" in name:
        # Rotary embedding pairs a head's two halves in Transformers, and neighbours in llama.cpp.
        weights = weights.reshape(-1, 2, head_size // 2, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    name = names.get_name(name, try_suffixes=[".weight"])
    if weights.ndim == 1:
        out.add_tensor(name, weights)
    else:
        out.add_tensor(name, gguf.quantize(weights, q8), raw_dtype=q8)

out.write_header_to_file()
out.write_kv_data_to_file()
out.write_tensors_to_file()
out.close()
PYTHON
}

case "${1:-}:$#" in
  install:1)
    mkdir -p "$cache"
    [[ -f $llama/.installed ]] || install_server
    [[ -f $gguf ]] || install_model
    ;;
  serve:2)
    [[ -f $llama/.installed && -f $gguf ]] || die "not installed: run '$0 install' first"
    # conda-forge's x86 build stops at SSE3, where half-precision attention is emulated and slow.
    # It takes one thread, so that other tests can share the machine: its threads spin while they wait for each other.
    exec "$llama/bin/llama-server" --model "$gguf" --alias small-model \
      --host 127.0.0.1 --port "$2" --ctx-size 8192 --threads 1 --parallel 1 --cache-prompt \
      --flash-attn off --cache-type-k f32 --cache-type-v f32 \
      --jinja --chat-template-file "$here/tool-chat.jinja"
    ;;
  *) die "usage: $0 install | serve PORT" ;;
esac
