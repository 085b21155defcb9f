"""A model that brings its files along, so that a worker needs neither a folder nor a download."""

import tempfile
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from graphcat.embedding.encoder import load_model
from graphcat.embedding.models import ModelFiles
from graphcat.embedding.onnx_model import OnnxModel


class PortableModel:
    def __init__(self, name: str, files: ModelFiles, device: str) -> None:
        self._name, self._files, self._device = name, files, device
        # A large network keeps its weights in files beside it, whose names start with its own.
        beside = (
            p for p in files.network.parent.iterdir() if p.name.startswith(files.network.name)
        )
        self._contents = {path.name: path.read_bytes() for path in (*beside, files.tokenizer)}

    @cached_property
    def _model(self) -> OnnxModel:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, content in self._contents.items():
                Path(folder, name).write_bytes(content)
            network, tokenizer = self._files.network.name, self._files.tokenizer.name
            files = replace(
                self._files, network=Path(folder, network), tokenizer=Path(folder, tokenizer)
            )
            return load_model(self._name, files, self._device, threads=1)

    def encode(self, texts: list[str]) -> np.ndarray:
        return self._model.encode(texts)

    def encode_query(self, texts: list[str]) -> np.ndarray:
        return self._model.encode_query(texts)
