"""Decides which stored document each incoming one is, before anything is written."""
