"""Builds an int8 ONNX file from BERT weights, for models that are published without one."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_RUNTIME = "com.microsoft"


def convert(weights_file: Path, config: dict[str, Any], target: Path) -> None:
    weights = {k.removeprefix("bert."): v for k, v in load_file(weights_file).items()}
    graph = _Graph(weights, config.get("layer_norm_eps", 1e-12))
    state = graph.embeddings()
    for layer in range(config["num_hidden_layers"]):
        state = graph.layer(state, f"encoder.layer.{layer}.", config["num_attention_heads"])
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "bert",
            [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
            [helper.make_tensor_value_info(state, TensorProto.FLOAT, [1, "tokens", "width"])],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=8,
    )
    onnx.save(model, target)


class _Graph:
    """The encoder for one unpadded text, in onnxruntime's fused operators."""

    def __init__(self, weights: dict[str, np.ndarray], epsilon: float) -> None:
        self.weights, self.epsilon = weights, epsilon
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                array = value.astype(np.float32) if value.dtype.kind == "f" else value
                value = f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(array, value))
            names.append(value)
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[name + ".weight"], self.weights[name + ".bias"]

    def linear(self, state: str, name: str) -> str:
        weight, bias = self.pair(name)
        # Seven bits: with eight, sums saturate on processors that lack VNNI.
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-8) / 63
        small = np.round(weight.T / scale).astype(np.int8)
        return self.node("DynamicQuantizeMatMul", state, small, scale, "", bias, domain=_RUNTIME)

    def add_norm(self, state: str, skip: str, name: str) -> str:
        inputs = (state, skip, *self.pair(name + ".LayerNorm"))
        return self.node("SkipLayerNormalization", *inputs, epsilon=self.epsilon, domain=_RUNTIME)

    def embeddings(self) -> str:
        words, positions, types = (
            self.weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        length = self.node("Shape", "input_ids", start=1)
        places = self.node(
            "Slice", (positions + types[0])[None], np.array([0]), length, np.array([1])
        )
        return self.add_norm(self.node("Gather", words, "input_ids"), places, "embeddings")

    def layer(self, state: str, name: str, heads: int) -> str:
        parts = [self.linear(state, f"{name}attention.self.{p}") for p in ("query", "key", "value")]
        attended = self.node("MultiHeadAttention", *parts, num_heads=heads, domain=_RUNTIME)
        attended = self.linear(attended, name + "attention.output.dense")
        state = self.add_norm(attended, state, name + "attention.output")
        wide = self.node("Gelu", self.linear(state, name + "intermediate.dense"), domain=_RUNTIME)
        return self.add_norm(self.linear(wide, name + "output.dense"), state, name + "output")
