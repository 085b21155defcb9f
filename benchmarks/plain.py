"""The fair peer: only embeds a file of JSON Lines, with the same int8 model and no graphcat.

python plain.py NETWORK TOKENIZER DOCUMENTS
"""

import json
import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

network, tokenizer_file, documents = sys.argv[1:]
tokenizer = Tokenizer.from_file(tokenizer_file)
tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=256)
session = onnxruntime.InferenceSession(network)
with open(documents, encoding="utf-8") as file:
    texts = [f"{r.get('title', '')}\n{r['text']}" for r in map(json.loads, file)]
encoded = sorted((encoding.ids for encoding in tokenizer.compile().encode_batch(texts)), key=len)
vectors = []
for start in range(0, len(encoded), 16):
    batch = encoded[start : start + 16]
    ids, mask = np.zeros((2, len(batch), len(batch[-1])), np.int64)
    for row, tokens in enumerate(batch):
        ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
    given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
    vectors.append((session.run(None, given)[0] * mask[..., None].astype(np.float32)).sum(axis=1))
