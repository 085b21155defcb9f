"""Removes the signatures of jars whose checksums graphcat has verified itself.

Java checks a signature at every start, which takes over a second, and leaves signed classes out
of its class archive.
"""

import re
import zipfile
from pathlib import Path

SIGNED_GROUPS = ("org.bouncycastle:", "org.eclipse.collections:")
_MANIFEST = "META-INF/MANIFEST.MF"
_SIGNATURE = re.compile(r"META-INF/[^/]+\.(SF|RSA|DSA|EC)")


def copy_unsigned(source: Path, target: Path) -> None:
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.infolist():
            content = old.read(member)
            if member.filename == _MANIFEST:  # after its main section come the files' digests
                content = re.split(rb"(?<=\n)(?=\r?\n)", content, maxsplit=1)[0]
            if not _SIGNATURE.fullmatch(member.filename):
                new.writestr(member, content, compresslevel=1)
