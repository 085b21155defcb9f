"""Rich Text Format."""

import re

from graphcat.documents.record import Content
from graphcat.files.encoding import decode
from graphcat.files.file import File


def read_rtf(file: File) -> Content:
    data = file.data()
    bare = re.sub(rb"\\[\\{}]", b"", data)
    if b"\\bin" not in data and bare.count(b"{") > bare.count(b"}"):
        raise file.error("the file is cut short. Save or download it again.")
    return Content("", rtf_text(data))


def rtf_text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    # Pictures are long runs of hex digits, which the parser would step through one by one.
    source = decode(re.sub(rb"[0-9a-fA-F\r\n]{500,}", b" ", data))
    # The space hides links from the parser's search for them, which repeats the text between two.
    source = source.replace("\\fldinst{", "\\fldinst {")
    # The parser skips footnotes and text boxes, unless they are ordinary groups.
    source = re.sub(r"(?:\\\*)?\\footnote\b ?", " ", source)
    source = re.sub(r"(?:\\\*)?\\(?:shp|shpinst|shptxt)\b ?", "", source)
    text = rtf_to_text(re.sub(r"\\(?:nest)?cell\b", r"\\tab", source), errors="replace")
    # Characters such as emoji come as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
