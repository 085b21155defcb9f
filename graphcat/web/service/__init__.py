"""The HTTP service: a thin layer over `Workspace`."""
