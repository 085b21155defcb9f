"""What a language model said about one document. It is evidence, where a correction is a fact."""

from dataclasses import dataclass

METHOD_PREFIX = "llm:"  # with the model's name, the `method` of a tag that it decided


@dataclass(frozen=True)
class ModelAnswer:
    model: str
    about: tuple[str, ...]  # among the categories that do the matching; none, if none fits
    is_test: bool = False  # a person had answered already, so this only shows how good the model is


def model_of(method: str) -> str | None:
    return method.removeprefix(METHOD_PREFIX) if method.startswith(METHOD_PREFIX) else None
