"""A message for the terminal names flags that would help. A client has fields instead."""

import re

_FLAG = re.compile(r"(?<![^\s(`])--([a-z][a-z-]*[a-z])(?=[\s.,)`]|$)")
_ASIDE = re.compile(r" \(see --[a-z-]+\)")
_SENTENCE_END = re.compile(r"(?<=[.?])\s+")


def flags_in(message: str) -> list[str]:
    return list(dict.fromkeys(_FLAG.findall(message)))


def without_flags(message: str) -> str:
    """The cause, less the sentences of advice. It is empty where all of it was advice."""
    sentences = _SENTENCE_END.split(_ASIDE.sub("", message))
    advice = (n for n, sentence in enumerate(sentences) if _FLAG.search(sentence))
    return " ".join(sentences[: next(advice, None)])
