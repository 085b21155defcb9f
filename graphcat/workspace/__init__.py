"""Moves data between the store and a Tagger."""

from graphcat.workspace.api import Workspace

__all__ = ["Workspace"]
