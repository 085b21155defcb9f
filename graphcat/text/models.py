"""Finding an embedding model's files, in a folder or on Hugging Face, and how to run it."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphcat.cache import cache_folder
from graphcat.errors import InputError
from graphcat.progress import Progress

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# In order of preference. BERT weights are converted where no ONNX file is published.
_NETWORKS = (
    "onnx/model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    "onnx/model.onnx",
    "model.onnx",
    "model.safetensors",
)
_SETTINGS = (
    "tokenizer.json",
    "config.json",
    "modules.json",
    "1_Pooling/config.json",
    "config_sentence_transformers.json",
)


@dataclass(frozen=True)
class ModelFiles:
    network: Path
    tokenizer: Path
    pooling: str
    query_prefix: str
    document_prefix: str


def default_model(language: str) -> str:
    return ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL


def model_name(given: str) -> str:
    """A folder's absolute path, or a full Hugging Face name."""
    if Path(given).expanduser().is_dir():
        return str(Path(given).expanduser().resolve())
    if given == ENGLISH_MODEL.split("/")[1]:
        return ENGLISH_MODEL
    return given if "/" in given else f"sentence-transformers/{given}"


def model_identity(name: str) -> str:
    """Differs whenever the vectors would: a folder's files may be replaced under the same name."""
    if not Path(name).is_dir():
        return name
    content = hashlib.sha256()
    for path in (_network(Path(name), name), *(Path(name, file) for file in _SETTINGS)):
        if path.exists():
            with path.open("rb") as file:
                content.update(hashlib.file_digest(file, "sha256").digest())
    return f"folder:{content.hexdigest()[:20]}"


def locate(name: str, progress: Progress) -> ModelFiles:
    folder = Path(name) if Path(name).is_dir() else _fetched(name, progress)
    network = _network(folder, name)
    if not (folder / "tokenizer.json").exists():
        raise InputError(f"Model {name} has no tokenizer.json. Choose another with --model.")
    modules = _json(folder / "modules.json") or []
    if any(module["type"].endswith(".Dense") for module in modules):
        raise InputError(f"Model {name} ends in a dense layer, which graphcat cannot run.")
    if network.suffix == ".safetensors":
        network = _converted(network, name)
    prompts = _json(folder / "config_sentence_transformers.json").get("prompts") or {}
    if not any(prompts.values()) and re.search(r"\be5-", Path(name).name.lower()):
        prompts = {"query": "query: ", "passage": "passage: "}  # stated only in E5's model cards
    return ModelFiles(
        network,
        folder / "tokenizer.json",
        _pooling(_json(folder / "1_Pooling/config.json")),
        prompts.get("query") or "",
        prompts.get("document") or prompts.get("passage") or "",
    )


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _pooling(config: dict[str, Any]) -> str:
    for key, mode in (("cls_token", "cls"), ("max_tokens", "max"), ("lasttoken", "lasttoken")):
        if config.get(f"pooling_mode_{key}") or config.get("pooling_mode") == mode:
            return mode
    return "mean"


def _network(folder: Path, name: str) -> Path:
    for file in _NETWORKS:
        if (folder / file).exists():
            return folder / file
    raise InputError(f"Model {name} has no ONNX file or BERT weights. Choose another with --model.")


def _converted(weights: Path, name: str) -> Path:
    key = hashlib.sha256(model_identity(name).encode()).hexdigest()[:20]
    target = cache_folder("models") / f"{key}.onnx"
    if not target.exists():
        from graphcat.text.conversion import convert

        config = _json(weights.with_name("config.json"))
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise InputError(
                f"Model {name} has no ONNX file. Export one, as with `optimum-cli export onnx`, "
                "and give its folder to --model."
            )
        partial = target.with_suffix(f".{os.getpid()}.part")
        convert(weights, config, partial)
        partial.replace(target)
    return target


def _fetched(name: str, progress: Progress) -> Path:
    """The model's folder in the Hugging Face cache. Only the first use asks the network."""
    marker = cache_folder("models") / (re.sub(r"\W", "_", name) + ".path")
    if marker.exists():
        folder = Path(marker.read_text("utf-8"))
        if all((folder / file).exists() for file in ("tokenizer.json", "config.json")):
            return folder
    from huggingface_hub import hf_hub_download, model_info
    from huggingface_hub.utils import disable_progress_bars, logging

    logging.set_verbosity_error()
    with progress.step(f"Fetching the model {name} (once)"), disable_progress_bars():
        try:
            info = model_info(name, timeout=20)
            offered = {file.rfilename for file in info.siblings or []}
            wanted = [file for file in _NETWORKS if file in offered][:1]
            for file in wanted + [file for file in _SETTINGS if file in offered]:
                path = Path(hf_hub_download(name, file))
                folder = path.parents[file.count("/")]
        except Exception as error:  # the hub's client raises its HTTP library's errors too
            raise InputError(
                f"Cannot fetch the model {name} from Hugging Face ({type(error).__name__}). "
                "Check the name and the network, or give --model a folder."
            ) from error
    if not wanted:
        raise InputError(f"Model {name} has no ONNX file or BERT weights. Choose another.")
    marker.write_text(str(folder), "utf-8")
    return folder
