"""Which language model is meant, and whether it may be sent words from documents."""

import ipaddress
import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from graphcat.errors import InputError

_LONGEST_NAME = 200


@dataclass(frozen=True)
class LanguageModel:
    """A model on an OpenAI-compatible server. Its key is read from GRAPHCAT_LLM_KEY."""

    url: str = field(repr=False)  # its query may hold a secret
    name: str

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or "\\" in self.url:
            raise InputError("--llm takes an address such as http://localhost:11434/v1.")
        if "@" in parts.netloc:
            raise InputError("Leave the login out of --llm. Put the key in GRAPHCAT_LLM_KEY.")
        if not (self.name.strip() and self.name.isprintable() and len(self.name) <= _LONGEST_NAME):
            raise InputError("--llm-model takes the name by which the server knows the model.")

    @classmethod
    def of(cls, url: str | None = None, name: str | None = None) -> "LanguageModel":
        """What is not given comes from GRAPHCAT_LLM_URL and GRAPHCAT_LLM_MODEL."""
        url = url or os.environ.get("GRAPHCAT_LLM_URL")
        name = name or os.environ.get("GRAPHCAT_LLM_MODEL")
        if not (url and name):
            raise InputError(
                "Name the language model with --llm URL and --llm-model NAME, "
                "or with GRAPHCAT_LLM_URL and GRAPHCAT_LLM_MODEL."
            )
        return cls(url.strip(), name.strip())

    @property
    def server(self) -> str:
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc}"

    @property
    def is_local(self) -> bool:
        """No name is looked up, as what it stands for could change before the request."""
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    def require_leave(self, send_document_words: bool) -> None:
        if not (self.is_local or send_document_words):
            raise InputError(
                f"This would send words from your documents to {self.server}. "
                "Allow that with --send-document-words."
            )

    def __str__(self) -> str:
        return f"{self.name} at {self.server}"
