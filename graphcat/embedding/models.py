"""Finding an embedding model's files, in a folder or on Hugging Face, and how to run it."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphcat.cache import cache_folder
from graphcat.digests import file_sha256
from graphcat.embedding import hub
from graphcat.embedding.hub import ENGLISH_MODEL, MULTILINGUAL_MODEL
from graphcat.errors import InputError
from graphcat.progress import Progress
from graphcat.text.language import Language


@dataclass(frozen=True)
class ModelFiles:
    network: Path
    tokenizer: Path
    pooling: str
    query_prefix: str
    document_prefix: str


def default_model(language: Language) -> str:
    return ENGLISH_MODEL if language.code == "en" and not language.mixed else MULTILINGUAL_MODEL


def model_name(given: str) -> str:
    """A folder's absolute path, or a full Hugging Face name."""
    if Path(given).expanduser().is_dir():
        return str(Path(given).expanduser().resolve())
    if given == ENGLISH_MODEL.split("/")[1]:
        return ENGLISH_MODEL
    return given if "/" in given else f"sentence-transformers/{given}"


def model_identity(name: str) -> str:
    """Differs whenever the vectors would: a folder's files may be replaced under the same name."""
    if name == ENGLISH_MODEL:
        return name  # it has had one revision, and stored vectors carry this bare name
    if not Path(name).is_dir():
        pin = hub.pin_of(name)
        return f"{name}@{pin.revision}:{hashlib.sha256(str(pin.files).encode()).hexdigest()[:8]}"
    content = hashlib.sha256()
    for file in hub.needed_files(name, hub.files_in(Path(name))):
        content.update(bytes.fromhex(file_sha256(Path(name, file))))
    return f"folder:{content.hexdigest()[:20]}"


def locate(name: str, progress: Progress, device: str = "cpu") -> ModelFiles:
    if Path(name).is_dir():
        folder, files = Path(name), hub.needed_files(name, hub.files_in(Path(name)))
    else:
        pin = hub.pin_of(name)
        folder, files = hub.fetch(name, pin, progress), pin.files

    def setting(file: str) -> Any:
        return _json(folder / file) if file in files else {}

    network = folder / files[0]
    if "tokenizer.json" not in files:
        raise InputError(f"Model {name} has no tokenizer.json. Choose another with --model.")
    modules = setting("modules.json") or []
    if any(module["type"].endswith(".Dense") for module in modules):
        raise InputError(f"Model {name} ends in a dense layer, which graphcat cannot run.")
    if device != "cpu":
        network = _unquantised(name, folder, progress)
    elif network.suffix == ".safetensors":
        network = _converted(network, name)
    prompts = setting("config_sentence_transformers.json").get("prompts") or {}
    if not any(prompts.values()) and re.search(r"\be5-", Path(name).name.lower()):
        prompts = {"query": "query: ", "passage": "passage: "}  # stated only in E5's model cards
    return ModelFiles(
        network,
        folder / "tokenizer.json",
        _pooling(setting("1_Pooling/config.json")),
        prompts.get("query") or "",
        prompts.get("document") or prompts.get("passage") or "",
    )


def _unquantised(name: str, folder: Path, progress: Progress) -> Path:
    """A GPU gains nothing from int8 weights, and in a batch they would let texts affect others."""
    if found := [folder / file for file in hub.UNQUANTISED if (folder / file).exists()]:
        return found[0]
    if Path(name).is_dir():
        raise InputError(f"On a GPU, model {name} needs a model.onnx. Export one, or use the CPU.")
    wanted = hub.UNQUANTISED[0]
    return hub.fetch(name, hub.Pin(hub.pin_of(name).revision, [wanted]), progress) / wanted


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _pooling(config: dict[str, Any]) -> str:
    for key, mode in (("cls_token", "cls"), ("max_tokens", "max"), ("lasttoken", "lasttoken")):
        if config.get(f"pooling_mode_{key}") or config.get("pooling_mode") == mode:
            return mode
    return "mean"


def _converted(weights: Path, name: str) -> Path:
    key = hashlib.sha256(model_identity(name).encode()).hexdigest()[:20]
    target = cache_folder("models") / f"{key}.onnx"
    if not target.exists():
        from graphcat.embedding.conversion import convert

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
