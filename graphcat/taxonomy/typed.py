"""A list that someone types into a form, where paths and indentation may be mixed."""

from graphcat import limits
from graphcat.taxonomy.graph import split_path
from graphcat.taxonomy.markers import has_marker


def as_outline(text: str) -> str:
    """Turns each path into indented lines. A pasted list with numbers or columns stays as it is."""
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    is_pasted = (has_marker(line) or "\t" in line.lstrip() for line in lines)
    if ">" not in text or any(is_pasted) or not all(line.lstrip()[0].isalpha() for line in lines):
        return text
    written: list[str] = []
    above: list[tuple[int, int]] = []  # each one's indentation, and the depth of its children
    for line in lines:
        path, colon, description = line.strip().partition(": ")
        indentation = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        while above and above[-1][0] >= indentation:
            above.pop()
        depth, names = above[-1][1] if above else 0, list(filter(None, split_path(path)))
        if depth + len(names) > limits.NESTING:
            return text  # which the reader refuses
        written += ("  " * level + name for level, name in enumerate(names, depth))
        written[-1] += colon + description
        above.append((indentation, depth + len(names)))
    return "\n".join(written)
