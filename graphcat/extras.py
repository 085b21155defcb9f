"""Features whose libraries are too large for the core install."""

from importlib.util import find_spec

# Each extra of pyproject.toml, and a module that it brings.
_MODULES = {"ocr": "rapidocr", "cluster": "distributed", "gpu": "onnxruntime_ep_webgpu"}


def has_extra(extra: str) -> bool:
    return find_spec(_MODULES[extra]) is not None


def needs_extra(extra: str) -> str:
    """Ends a message whose subject is the feature, as in "Reading it ..."."""
    return (
        f"needs the {extra} extra: in graphcat's folder, run "
        f'`uv sync --extra {extra}` or `uv tool install ".[{extra}]"`.'
    )
