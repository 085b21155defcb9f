"""Chen and Lin's keyword sequences."""
