"""Bounds what YAML aliases add, since a few lines of them can stand for gigabytes."""

import yaml

from graphcat import limits
from graphcat.files.file import File

_VALUE_CHARACTERS = 50  # what a value counts for besides its text, as even an empty one is work
_DEPTH = 4 * limits.NESTING  # a level of categories takes several levels of lists and mappings


def check_aliases(file: File, root: yaml.Node) -> None:
    """Measures each node once, before anything follows an alias."""
    measured: dict[int, tuple[int, int]] = {}
    added = 0

    def measure(node: yaml.Node, level: int) -> tuple[int, int]:
        """The node's size and height, with its aliases written out."""
        nonlocal added
        size, height = measured.get(id(node), (0, 0))
        added += size
        if level + height > _DEPTH:  # an alias inside its own anchor ends here too
            raise file.error(f"more than {limits.NESTING} levels deep. Flatten it.")
        if added > limits.ALIAS_CHARACTERS:
            cause = f"its aliases repeat more than {limits.ALIAS_CHARACTERS:,} characters."
            raise file.error(f"{cause} Use fewer of them.", node.start_mark.line + 1)
        if size:
            return size, height
        size = _VALUE_CHARACTERS
        if isinstance(node, yaml.ScalarNode):
            size += len(node.value)
        else:
            pairs = isinstance(node, yaml.MappingNode)
            for child in [n for pair in node.value for n in pair] if pairs else node.value:
                inner, below = measure(child, level + 1)
                size, height = size + inner, max(height, below + 1)
        measured[id(node)] = size, height
        return size, height

    measure(root, 0)
