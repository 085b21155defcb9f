"""Sentence embeddings on a GPU of any make, through onnxruntime's WebGPU provider."""

import threading
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import EPFail

from graphcat.batches import batched
from graphcat.embedding.models import ModelFiles
from graphcat.embedding.onnx_model import OnnxModel
from graphcat.errors import InputError
from graphcat.extras import has_extra, needs_extra

_AT_ONCE = 64  # texts of nearly the same length
_NO_GPU = "No usable GPU was found. Check its driver (on Linux, for Vulkan), or give --device cpu."
_RUNNING = threading.Lock()  # a process has one queue to the GPU


def find_gpu() -> Any:
    if not has_extra("gpu"):
        raise InputError(f"--device gpu {needs_extra('gpu')}")
    import onnxruntime_ep_webgpu as provider

    if devices := _devices(provider):
        return devices[0]
    raise InputError(_NO_GPU)


@cache
def _devices(provider: Any) -> list[Any]:
    onnxruntime.register_execution_provider_library("webgpu", provider.get_library_path())
    return [d for d in onnxruntime.get_ep_devices() if d.ep_name == provider.get_ep_name()]


class GpuModel(OnnxModel):
    """Runs the model in full precision, in batches."""

    def __init__(self, model: str, files: ModelFiles) -> None:
        self._gpu = find_gpu()
        super().__init__(model, files, threads=1)

    def _open(self, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
        options.add_provider_for_devices([self._gpu], {})
        network = str(self._files.network)
        try:  # with its fallback, onnxruntime would go on without the GPU
            return onnxruntime.InferenceSession(network, options, enable_fallback=0)
        except EPFail as error:
            raise InputError(_NO_GPU) from error

    def _embed(self, texts: list[str]) -> np.ndarray:
        encoded = [encoding.ids for encoding in self._tokenizer.encode_batch(texts)]
        vectors: dict[int, np.ndarray] = {}
        for rows in batched(sorted(range(len(texts)), key=lambda r: len(encoded[r])), _AT_ONCE):
            with _RUNNING:
                found = self._run_together([encoded[row] for row in rows])
            vectors.update(zip(rows, found, strict=True))
        return np.array([vectors[row] for row in range(len(texts))], np.float32)
