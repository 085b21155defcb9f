"""Ranked pages and hit counts."""

from graphcat.sources.base import Page, Query, Source, Topic

__all__ = ["Page", "Query", "Source", "Topic"]
