"""The page: static files, which need no build step."""
