"""Asking a language model: for descriptions, for documents' categories, and for topics' names."""

from graphcat.llm.address import LanguageModel

__all__ = ["LanguageModel"]
