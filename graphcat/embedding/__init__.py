"""Sentence embeddings: the protocol, the ONNX implementation, and model files."""
