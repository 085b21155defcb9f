"""Scans, screenshots and photographs of text."""

import io
import warnings
from typing import TYPE_CHECKING

from graphcat import limits
from graphcat.documents import ocr
from graphcat.documents.record import Content
from graphcat.extras import has_extra, needs_extra
from graphcat.files.file import File

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp")
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP")


def read_picture(file: File) -> Content:
    from PIL import Image, ImageSequence

    if not has_extra("ocr"):
        raise file.error(f"reading a picture {needs_extra('ocr')}")
    too_large = file.error(f"more than {limits.PICTURE_PIXELS:,} pixels. Save a smaller copy.")
    pages = []
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, and of size
            picture = Image.open(io.BytesIO(file.data()), formats=_FORMATS)
            # In other formats, further frames are previews or an animation.
            for page in ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]:
                if page.width * page.height > limits.PICTURE_PIXELS:
                    raise too_large
                pages.append(ocr.picture_text(_on_paper(page)))
    except Image.DecompressionBombError as error:
        raise too_large from error
    text = "\f".join(pages)
    if ocr.letters(text) < ocr.FEW_LETTERS:
        raise file.error("the picture shows no text that OCR can read, or only a few words.")
    return Content("", text)


def _on_paper(page: "Image") -> "Image":
    """Upright, in 8-bit colour, and on a ground against which its ink shows."""
    from PIL import Image, ImageOps, ImageStat

    page = ImageOps.exif_transpose(page)
    if page.mode.startswith("I;16"):
        page = page.convert("I").point(lambda level: level / 256)
    page = page.convert("RGBA")
    page.thumbnail((max(1, page.width * ocr.best_scale(*page.size)), page.height))
    ink = ImageStat.Stat(page.convert("L"), page.getchannel("A"))
    ground = "black" if ink.sum[0] > 200 * ink.count[0] else "white"
    return Image.alpha_composite(Image.new("RGBA", page.size, ground), page).convert("RGB")
