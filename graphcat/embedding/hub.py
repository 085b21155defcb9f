"""Fetches models from Hugging Face, each at one fixed revision, so that vectors never mix."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from graphcat.cache import cache_folder
from graphcat.errors import InputError
from graphcat.progress import Progress

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

UNQUANTISED = ("onnx/model.onnx", "model.onnx")
# In order of preference. BERT weights are converted where no ONNX file is published.
NETWORKS = (
    "onnx/model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    *UNQUANTISED,
    "model.safetensors",
)
SETTINGS = (
    "tokenizer.json",
    "config.json",
    "modules.json",
    "1_Pooling/config.json",
    "config_sentence_transformers.json",
)


@dataclass(frozen=True)
class Pin:
    revision: str
    files: list[str]  # the network comes first


DEFAULT_PINS = {
    ENGLISH_MODEL: Pin(
        "751bff37182d3f1213fa05d7196b954e230abad9",
        ["onnx/model_quantized.onnx", "tokenizer.json", "config.json"],
    ),
    # Its repository has ONNX files too, but accuracy was measured with the converted weights.
    MULTILINGUAL_MODEL: Pin(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", ["model.safetensors", *SETTINGS]
    ),
}


def needed_files(name: str, offered: Collection[str]) -> list[str]:
    """The preferred network, the weights that a large one keeps beside it, and the settings."""
    network = next((file for file in NETWORKS if file in offered), None)
    if network is None:
        raise InputError(
            f"Model {name} has no ONNX file or BERT weights. Choose another with --model."
        )
    weights = sorted(f for f in offered if f.startswith((f"{network}_data", f"{network}.data")))
    return [network, *weights, *(file for file in SETTINGS if file in offered)]


def files_in(folder: Path) -> set[str]:
    """A model's files lie at most one folder deep."""
    found = (path for pattern in ("*", "*/*") for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix() for path in found if path.is_file()}


def pin_of(name: str) -> Pin:
    """A default model's pin, or else the one made when this machine first used the model."""
    if name in DEFAULT_PINS:
        return DEFAULT_PINS[name]
    record = cache_folder("models") / f"{quote(name, safe='')}.json"
    with FileLock(record.with_suffix(".lock")):
        try:
            return Pin(**json.loads(record.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            pin = _newest(name)
            record.write_text(json.dumps(asdict(pin)), "utf-8")
            return pin


def fetch(name: str, pin: Pin, progress: Progress) -> Path:
    """The revision's folder in the Hugging Face cache. Only a missing file needs the network."""
    folder = _repository(name) / "snapshots" / pin.revision
    if missing := [file for file in pin.files if not (folder / file).exists()]:
        from huggingface_hub import HfApi
        from huggingface_hub.utils import disable_progress_bars

        _quieten()
        with progress.step(f"Fetching the model {name} (once)"), disable_progress_bars():
            try:
                # The network comes last, so a cache that holds it also holds the rest.
                for file in reversed(missing):
                    HfApi().hf_hub_download(name, file, revision=pin.revision)
            except Exception as error:  # the hub's client raises its HTTP library's errors too
                raise _failure(name, error) from error
    return folder


def _newest(name: str) -> Pin:
    from huggingface_hub import HfApi

    _quieten()
    try:
        info = HfApi().model_info(name, timeout=20)
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        if pin := _cached(name):
            return pin
        raise _failure(name, error) from error
    return Pin(str(info.sha), needed_files(name, {file.rfilename for file in info.siblings or []}))


def _cached(name: str) -> Pin | None:
    """A usable revision that is already here: the main branch's, or else the latest fetched."""
    main = _repository(name) / "refs" / "main"
    preferred = main.read_text("utf-8").strip() if main.exists() else None
    snapshots = list(_repository(name).glob("snapshots/*"))
    for folder in sorted(snapshots, key=lambda s: (s.name != preferred, -s.stat().st_mtime)):
        files = files_in(folder)
        if "tokenizer.json" in files and files.intersection(NETWORKS):
            return Pin(folder.name, needed_files(name, files))
    return None


def _repository(name: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, "--".join(["models", *name.split("/")]))


def _quieten() -> None:
    from huggingface_hub import constants
    from huggingface_hub.utils import logging

    logging.set_verbosity_error()
    constants.HF_HUB_DISABLE_TELEMETRY = True  # a caller may have imported it before graphcat


def _failure(name: str, error: Exception) -> InputError:
    from graphcat.tls import UNTRUSTED, is_untrusted

    if is_untrusted(error):
        return InputError(f"Cannot fetch the model {name} from Hugging Face: {UNTRUSTED}")
    return InputError(
        f"Cannot fetch the model {name} from Hugging Face ({type(error).__name__}). "
        "Check the name and the network, or give --model a folder."
    )
