"""`Parent > Child` paths, and indented or Markdown outlines."""

import re

from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.graph import split_path

Lines = list[tuple[int, str]]

_ID = re.compile(r"\s*+(?=\S*\d)(\S++) - (.+)")
_HEADING = re.compile(r"(#{1,6})\s+(.*?)(?:(?<!\s)\s++#++)?$")
_BULLET = re.compile(r"\s*(?:[-*+•◦▪–]|\d+(?:\.\d+)*[.)]|\d+(?:\.\d+)+)\s+(?:\[[ xX]\] )?")
_DECORATION = re.compile(r"\s*(?:```\w*|[-=*_]{3,}|<!--.*-->)\s*$")
_EMPHASIS = re.compile(r"\*\*|`|\[([^]]{0,500}+)\]\([^)]{0,2000}+\)")
_BELOW_HEADINGS = 10  # added to indentation, so that list items rank below any heading


def read(draft: Draft, text: str) -> None:
    lines = [
        (number, line.rstrip().expandtabs(4))
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip() and not _DECORATION.match(line)
    ]
    markdown = draft.file.suffix in (".md", ".markdown")
    content = [(number, line) for number, line in lines if not re.match(r"\s*#(?:\s|#|$)", line)]
    if any(">" in line and not line.startswith(">") for _, line in content) and not any(
        _BULLET.match(line) and ">" not in line and line.startswith(" ") for _, line in content
    ):
        _read_paths(draft, content)
    elif markdown or any(_BULLET.match(line) or line.startswith("## ") for _, line in lines):
        _read_outline(draft, lines)
    else:
        _read_outline(draft, content)


def _read_paths(draft: Draft, lines: Lines) -> None:
    prefixes = [match for _, line in lines if (match := _ID.match(line))]
    numbered = len({match[1] for match in prefixes}) == len(lines)
    for i, (number, line) in enumerate(lines):
        id, path = prefixes[i].groups() if numbered else ("", re.sub(r"^\s*[-*] ", "", line))
        *above, last = split_path(path)
        name, description = _described(last)
        if not description[:1].islower():  # "Star Wars: Episode I" is a name
            name, description = last, ""
        draft.at_path([*above, name], number, id).describe(description)


def _read_outline(draft: Draft, lines: Lines) -> None:
    titles = [number for number, line in lines if line.startswith("# ")]
    if len(titles) == 1 and titles[0] == lines[0][0]:
        draft.leave_out("title", lines[0][1][2:])
        lines = lines[1:]
    headed = any(_HEADING.match(line) for _, line in lines)
    bulleted = any(_BULLET.match(line) for _, line in lines)
    route: list[tuple[int, str]] = []
    for number, line in lines:
        heading, bullet = _HEADING.match(line), _BULLET.match(line)
        indent = len(line) - len(line.lstrip())
        if not heading and not bullet and (headed or bulleted) and line.endswith("."):
            if route:  # a sentence describes the category above it
                draft.at_path([name for _, name in route]).describe(line)
            continue
        if heading:
            rank, text = len(heading[1]), heading[2]
        else:
            # "1.2" ranks below "1.", and a bullet below a plain line at the same indentation.
            marker = 1 + bullet[0].strip().rstrip(".").count(".") if bullet else 0
            rank = _BELOW_HEADINGS + 10 * (indent // 2 * 2 if _stray(lines, indent) else indent)
            rank, text = rank + marker, line[bullet.end() if bullet else indent :]
        name, description = _described(_EMPHASIS.sub(r"\1", text))
        route = [step for step in route if step[0] < rank] + [(rank, name)]
        draft.at_path([name for _, name in route], number).describe(description)


def _stray(lines: Lines, indent: int) -> bool:
    """One odd space is a slip, unless the outline is indented by single spaces."""
    return (
        indent % 2 == 1 and sum(re.match(r" \S", line) is not None for _, line in lines[:200]) < 2
    )


def _described(text: str) -> tuple[str, str]:
    name, _, description = (text + " ").partition(": ")
    return name.strip(), description.strip()
