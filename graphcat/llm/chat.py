"""One request to an OpenAI-compatible server, for a reply in JSON."""

import json
import os
import re
from collections import Counter
from typing import Any

import requests

from graphcat.digests import digest
from graphcat.errors import InputError, SourceError
from graphcat.llm.address import LanguageModel
from graphcat.progress import Progress
from graphcat.sources.remote import Garbled, Refused, Remote

# Ollama silently cuts what goes past 4,096 tokens, so these two stay inside that together.
PROMPT_TOKENS, REPLY_TOKENS = 2900, 1100
_BYTES_A_TOKEN = 3  # prose has about four, but codes and other scripts have fewer
_FEWEST, _NEARLY_ALL, _IN_A_ROW = 8, 0.85, 20  # unusable replies at which asking stops


def tokens(text: str) -> int:
    return len(text.encode()) // _BYTES_A_TOKEN + 1


def cut(text: str, most_tokens: int) -> str:
    return text.encode()[: most_tokens * _BYTES_A_TOKEN].decode(errors="ignore")


def object_of(**properties: Any) -> dict[str, Any]:
    """The JSON Schema of an object that has just these properties."""
    strict = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **strict}


class NoAnswer(Exception):
    """Its text is the cause: "malformed", "cut off" or "refused"."""


class Chat(Remote):
    kind = "an OpenAI-compatible server"
    timeout = (5, 600)  # a model on a laptop may first have to be loaded

    def __init__(self, model: LanguageModel, progress: Progress) -> None:
        super().__init__(model.url, progress)
        self.model, self.name = model, str(model)
        self.url = self.url.removesuffix("/chat/completions") + "/v1" * (self.url == model.server)
        self.identity = digest(self.url, model.name)
        self.session.trust_env = not model.is_local  # a proxy would take the words elsewhere
        self._key = os.environ.get("GRAPHCAT_LLM_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("GRAPHCAT_LLM_KEY holds characters that no key has. Copy it again.")
        self.session.auth = self._authorised  # which also keeps .netrc out
        self._form: int | None = None  # which of `_forms` the server has taken

    def _authorised(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def refusal(self, status: int) -> str:
        remedy = "GRAPHCAT_LLM_KEY" if status in (401, 402, 403) else "--llm and --llm-model"
        return f"{self.name} refused the request (HTTP {status}). Check {remedy}."

    def reply(self, instructions: str, text: str, schema: dict[str, Any]) -> Any:
        """The reply's JSON value, or else its text. Not every server keeps to the schema."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        forms = _forms(schema)
        for form in range(len(forms)) if self._form is None else [self._form]:
            body = {"model": self.model.name, "messages": messages, **forms[form]}
            options = {"json": body, "params": self.parameters, "allow_redirects": False}
            try:
                finish, is_refusal, content = self.request(
                    "POST", "/chat/completions", _parts, **options
                )
            except Garbled:
                raise NoAnswer("malformed") from None
            except Refused as refused:
                if refused.status not in (400, 413, 422):
                    raise
                continue
            self._form = form
            if finish == "length":
                raise NoAnswer("cut off")
            if is_refusal or finish == "content_filter":
                raise NoAnswer("refused")
            return _value(content)
        raise NoAnswer("refused")


def _forms(schema: dict[str, Any]) -> list[dict[str, Any]]:
    """Servers refuse settings that they lack, and reasoning models take no temperature."""
    named = {"name": "answer", "strict": True, "schema": schema}
    shape = {"response_format": {"type": "json_schema", "json_schema": named}}
    plain = {"temperature": 0, "max_tokens": REPLY_TOKENS}
    return [shape | plain, shape, plain, {}]


def _parts(reply: Any) -> tuple[Any, bool, str]:
    choice = reply["choices"][0]
    message = choice["message"]
    return (
        choice.get("finish_reason"),
        bool(message.get("refusal")),
        (message.get("content") or "").strip(),
    )


def _value(content: str) -> Any:
    said = content.rpartition("</think>")[2].strip()
    fenced = re.fullmatch(r"[^`]*```(?:json)?(.*)```[^`]*", said, re.DOTALL)
    inner = fenced or re.fullmatch(r"[^{\[]*:\s*(\{.*\})", said, re.DOTALL)  # after "Here it is:"
    try:
        return json.loads(inner[1] if inner else said)
    except (ValueError, RecursionError):
        return said


class Tally:
    """Counts replies, and stops the asking when nearly all are of no use."""

    def __init__(self, model: LanguageModel) -> None:
        self.model, self.replies, self.failures, self._in_a_row = model, 0, Counter[str](), 0

    def add(self, failure: str | None) -> None:
        self.replies += 1
        self._in_a_row = self._in_a_row + 1 if failure else 0
        self.failures.update([failure] if failure else [])
        if self.replies >= _FEWEST:
            self.check()

    def check(self) -> None:
        failed = self.failures.total()
        if failed and (failed >= _NEARLY_ALL * self.replies or self._in_a_row >= _IN_A_ROW):
            raise SourceError(
                f"Stopped, as {failed:,} of {self.replies:,} replies from {self.model} were of no "
                f"use: {causes(self.failures)}. Check --llm and --llm-model, or try another model."
            )


def causes(failures: Counter[str]) -> str:
    return ", ".join(f"{count:,} {cause}" for cause, count in failures.most_common())
