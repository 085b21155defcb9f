"""Stable fingerprints, by which graphcat knows that work is already done."""

import hashlib
import json


def digest(*parts: object) -> str:
    data = json.dumps(parts, sort_keys=True, default=str).encode()
    return hashlib.sha256(data).hexdigest()[:20]
