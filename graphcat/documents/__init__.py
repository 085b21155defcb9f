"""The document record, and one reader a format."""

from graphcat.documents.record import Columns, Document

__all__ = ["Columns", "Document"]
