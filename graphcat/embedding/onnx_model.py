"""Sentence embeddings on onnxruntime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from graphcat.embedding.models import ModelFiles
from graphcat.errors import InputError

MOST_TOKENS = 192
_POOLINGS = {
    "mean": lambda states: states.mean(axis=0),
    "max": lambda states: states.max(axis=0),
    "cls": lambda states: states[0],
    "lasttoken": lambda states: states[-1],
}


class OnnxModel:
    """Runs each text alone, one a core: in an int8 batch, each vector depends on the others."""

    def __init__(self, model: str, files: ModelFiles, threads: int) -> None:
        self._files, self._threads = files, threads
        onnxruntime.disable_telemetry_events()  # for a caller who imported it before graphcat
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = self._open(options)
            tokenizer = Tokenizer.from_file(self._files.tokenizer)
        except InputError:
            raise
        except Exception as error:  # onnxruntime's errors share no base class
            raise InputError(f"Model {model} cannot be loaded: {error}") from error
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._inputs = [given.name for given in self._session.get_inputs()]

    def _open(self, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
        network = str(self._files.network)
        return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])

    def encode(self, texts: list[str]) -> np.ndarray:
        return self._embed([self._files.document_prefix + text for text in texts])

    def encode_query(self, texts: list[str]) -> np.ndarray:
        return self._embed([self._files.query_prefix + text for text in texts])

    def _embed(self, texts: list[str]) -> np.ndarray:
        if len(texts) == 1 or self._threads == 1:  # starting threads would only delay it
            return np.array([self._run(self._tokenizer.encode(t).ids) for t in texts], np.float32)
        encoded = [encoding.ids for encoding in self._tokenizer.encode_batch(texts)]
        pool = ThreadPoolExecutor(self._threads)
        try:
            return np.array(list(pool.map(self._run, encoded)), np.float32)
        finally:
            pool.shutdown(cancel_futures=True)

    def _run(self, token_ids: Sequence[int]) -> np.ndarray:
        return self._run_together([token_ids])[0]

    def _run_together(self, texts: Sequence[Sequence[int]]) -> list[np.ndarray]:
        ids, mask = np.zeros((2, len(texts), max(map(len, texts))), np.int64)
        for row, tokens in enumerate(texts):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        outputs = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        pooled = _POOLINGS[self._files.pooling]
        return [
            output if output.ndim == 1 else pooled(output[: len(tokens)])
            for output, tokens in zip(outputs, texts, strict=True)
        ]
