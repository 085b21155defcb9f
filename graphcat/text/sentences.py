"""Splits text into sentences, with NLTK's Punkt. It needs no downloaded data."""

import re
from functools import cache
from typing import Any

# Punkt knows initials and numbers by itself, but has to be told of other abbreviations.
_ABBREVIATIONS = """mr mrs ms dr prof st jr sr vs etc e.g i.e cf al fig no inc ltd co corp dept
approx u.s u.k a.m p.m jan feb apr jun jul aug sep sept oct nov dec z.b bzw ca nr usw d.h"""


@cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters)


def sentences(text: str) -> list[str]:
    """A blank line also ends one, and so does an ideographic full stop."""
    blocks = (" ".join(block.split()) for block in re.split(r"\n\s*\n|(?<=[。！？])", text))
    return [sentence for block in blocks if block for sentence in _punkt().tokenize(block)]
