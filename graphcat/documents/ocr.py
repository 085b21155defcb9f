"""Reads the text in a picture, with the models that come in RapidOCR's wheel."""

import hashlib
import os
import re
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from graphcat.cache import cache_folder

if TYPE_CHECKING:
    from PIL.Image import Image

FEW_LETTERS = 30  # a logo, a street sign or a scanner's stamp has fewer
_SURE = 0.8  # lines with a lower score are mostly textures, handwriting or an unknown script
_PIXELS = 3_000_000  # A4 at 175 dots an inch; more is slower, and helps only the finest print
_SHORTEST, _LONGEST = 736, 8_000  # sides, in pixels; RapidOCR resizes a picture beyond these
_MARK = b"text:"


class _Line(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str


def letters(text: str) -> int:
    """A Chinese or Japanese character says as much as about three letters."""
    return len(re.findall(r"[^\W\d]", text)) + 2 * len(re.findall(r"[\u3040-\u9fff]", text))


def best_scale(width: float, height: float) -> float:
    """By area, so that a long screenshot stays legible."""
    return min((_PIXELS / (width * height)) ** 0.5, _LONGEST / max(width, height))


def picture_text(picture: "Image") -> str:
    """OCR is slow, so each result is cached, enciphered with the picture's own pixels.

    The cache is shared and outlives removed documents, so it tells nothing without the picture.
    """
    secret = hashlib.sha256(f"{version('rapidocr')} {picture.size}".encode() + picture.tobytes())
    name = hashlib.sha256(b"name" + secret.digest()).hexdigest()

    def cipher(data: bytes) -> bytes:
        stream = hashlib.shake_256(secret.digest()).digest(len(data))
        return bytes(a ^ b for a, b in zip(data, stream, strict=True))

    with suppress(OSError, UnicodeError):
        if (known := cipher((cache_folder("ocr") / name).read_bytes())).startswith(_MARK):
            return known.removeprefix(_MARK).decode()
    text = _recognise(picture)
    with suppress(OSError):  # without the cache, the picture is read again next time
        draft = cache_folder("ocr") / f"{name}.{os.getpid()}"
        draft.write_bytes(cipher(_MARK + text.encode()))
        draft.replace(draft.with_name(name))
    return text


@cache
def _engine() -> Any:
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()  # for a caller who imported it before graphcat
    # Given no paths, RapidOCR would download any model that it misses.
    models = Path(rapidocr.__file__).with_name("models")
    paths = {
        f"{step}.model_path": str(next(models.glob(f"*_{step.lower()}_*.onnx")))
        for step in ("Det", "Cls", "Rec")
    }
    options = {"log_level": "critical", "text_score": _SURE, "max_side_len": _LONGEST}
    return rapidocr.RapidOCR(params=paths | {f"Global.{k}": v for k, v in options.items()})


def _recognise(picture: "Image") -> str:
    from PIL import ImageOps

    # RapidOCR would enlarge a narrow picture enormously, so it gets a margin instead.
    across, down = (max(0, _SHORTEST - side + 1) // 2 for side in picture.size)
    ground: Any = picture.getpixel((0, 0))
    found = _engine()(ImageOps.expand(picture, (across, down), ground))
    if not getattr(found, "txts", None):
        return ""
    boxes = zip(found.boxes, found.txts, strict=True)
    lines = [_Line._make([*box.min(axis=0), *box.max(axis=0), text]) for box, text in boxes]
    return "\n".join(line.text for line in _in_reading_order(lines) if re.search(r"\w", line.text))


def _in_reading_order(lines: list[_Line]) -> list[_Line]:
    """The XY-cut: splits the page at its widest gaps, so that columns are read one by one."""
    ordered: list[_Line] = []
    pending = [lines]
    while pending:
        block = pending.pop()
        if halves := _split(block, 0) or _split(block, 1):
            pending += reversed(halves)
        else:
            ordered += block
    return ordered


def _split(block: list[_Line], axis: int) -> tuple[list[_Line], list[_Line]] | None:
    spans = sorted((float(line[axis]), float(line[axis + 2])) for line in block)
    widest, cut, reach = 0.0, None, spans[0][1]
    for start, end in spans[1:]:
        if start - reach > widest:
            widest, cut = start - reach, start
        reach = max(reach, end)
    if cut is None:
        return None
    before = [line for line in block if float(line[axis]) < cut]
    return before, [line for line in block if float(line[axis]) >= cut]
