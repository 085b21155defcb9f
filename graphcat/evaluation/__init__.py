"""Measures of tags against gold labels."""
