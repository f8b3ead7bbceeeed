"""Serves a sentence-transformers ONNX model at /v1/embeddings. Arguments: MODEL TOKENIZER PORT."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnxruntime
import tokenizers

# The model's own limit in sentence-transformers. Its tokenizer file says 128.
TRUNCATION = tokenizers.Truncation(max_length=256)

model_file, tokenizer_file, port = sys.argv[1:]
model = onnxruntime.InferenceSession(model_file)
tokenizer = tokenizers.Tokenizer.from_file(tokenizer_file).compile()


def embed(ids):
    """The mean over the tokens, at length 1. One text at a time, so there is no padding to mask."""
    row = np.array([ids], dtype=np.int64)
    inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
    mean = model.run(["last_hidden_state"], inputs)[0][0].mean(axis=0)
    return (mean / np.linalg.norm(mean)).tolist()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/health":
            return self.send_error(404)
        self.answer({"status": "ok"})

    def do_POST(self):
        if self.path != "/v1/embeddings":
            return self.send_error(404)
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        texts = [request["input"]] if isinstance(request["input"], str) else request["input"]
        rows = [tokenizer.encode(text, padding=None, truncation=TRUNCATION).ids for text in texts]
        data = [{"object": "embedding", "index": at, "embedding": embed(ids)} for at, ids in enumerate(rows)]
        tokens = sum(map(len, rows))
        usage = {"prompt_tokens": tokens, "total_tokens": tokens}
        self.answer({"object": "list", "model": request["model"], "data": data, "usage": usage})

    def answer(self, value):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())


ThreadingHTTPServer(("127.0.0.1", int(port)), Handler).serve_forever()
