"""The default method: names, neighbours and self-training on the user's own collection."""
