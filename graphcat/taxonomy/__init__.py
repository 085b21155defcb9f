"""The category graph, and one reader a format."""

from graphcat.taxonomy.graph import Category, Taxonomy

__all__ = ["Category", "Taxonomy"]
