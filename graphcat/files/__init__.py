"""Bytes, lines, tables and records, as people save them. Every reader starts here."""
