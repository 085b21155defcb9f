"""Scores in, tags out."""
