"""The API, with one module for each kind of thing that it serves."""
