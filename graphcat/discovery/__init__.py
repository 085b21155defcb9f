"""Finds the topics that a list lacks, and the categories in it that are too alike."""
