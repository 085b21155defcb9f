"""Sentence embeddings on onnxruntime."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from graphcat.embedding.models import locate
from graphcat.errors import InputError
from graphcat.progress import Progress

MOST_TOKENS = 192
_POOLINGS = {
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
}


class OnnxModel:
    """Runs each text alone, one a core: in an int8 batch, each vector depends on the others."""

    def __init__(self, model: str, progress: Progress) -> None:
        self._files = locate(model, progress)
        onnxruntime.disable_telemetry_events()  # for a caller who imported it before graphcat
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                str(self._files.network), options, providers=["CPUExecutionProvider"]
            )
            tokenizer = Tokenizer.from_file(self._files.tokenizer)
        except Exception as error:  # onnxruntime's errors share no base class
            raise InputError(f"Model {model} cannot be loaded: {error}") from error
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._inputs = [given.name for given in self._session.get_inputs()]

    def encode(self, texts: list[str]) -> np.ndarray:
        return self._embed([self._files.document_prefix + text for text in texts])

    def encode_query(self, texts: list[str]) -> np.ndarray:
        return self._embed([self._files.query_prefix + text for text in texts])

    def _embed(self, texts: list[str]) -> np.ndarray:
        if len(texts) == 1:  # starting threads would only delay it
            return np.array([self._run(self._tokenizer.encode(texts[0]).ids)], np.float32)
        encoded = [encoding.ids for encoding in self._tokenizer.encode_batch(texts)]
        # One thread more than cores fills the waits for the interpreter's lock.
        pool = ThreadPoolExecutor((os.cpu_count() or 1) + 1)
        try:
            return np.array(list(pool.map(self._run, encoded)), np.float32)
        finally:
            pool.shutdown(cancel_futures=True)

    def _run(self, token_ids: Sequence[int]) -> np.ndarray:
        ids = np.array([token_ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        return output if output.ndim == 1 else _POOLINGS[self._files.pooling](output)
