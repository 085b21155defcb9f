"""Taxonomies as text: paths, outlines, and lines that start with a code."""

import re

from graphcat import limits
from graphcat.taxonomy import codes, paths
from graphcat.taxonomy.draft import Draft
from graphcat.taxonomy.markers import Item, Levels, has_marker, items_of

Lines = list[tuple[int, str]]

_ID = re.compile(r"\s*+(?=\S*(?:\d|://))(\S++)\s++[-:]\s(.+)")
_CODE = re.compile(r"\s*+(?=\S*\d|[A-Z]\s)([A-Z\d][\w.–-]*+)\s++(?:[-–:]\s)?(.+)")
_HEADING = re.compile(r"(#{1,6})\s+(.*?)(?:(?<!\s)\s++#++)?$")
_COMMENT = re.compile(r"\s*#(?:\s|#|$)")
_DECORATION = re.compile(r"\s*(?:```\w*|[-=*_]{3,}|<!--.*-->)\s*$")
_EMPHASIS = re.compile(r"\*\*|`|\[([^]]{0,500}+)\]\([^)]{0,2000}+\)")
_BOLD_NAME = re.compile(r"^(\*\*[^*]++\*\*) [-–—] ")


def numbered_lines(draft: Draft, text: str) -> Lines:
    """The lines that hold something, less what a chat or a page puts around them."""
    lines = [(n, line.rstrip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    fences = [i for i, (_, line) in enumerate(lines) if line.lstrip().startswith("```")]
    start, end = 0, len(lines)
    if len(fences) == 2 and fences[1] - fences[0] > 1:
        outside = lines[: fences[0]] + lines[fences[1] + 1 :]
        if sum(has_marker(line) for _, line in outside) < fences[1] - fences[0] - 1:
            start, end = fences[0], fences[1]
    elif not all(_is_remark(line) for _, line in lines):
        while _is_remark(lines[start][1]) and _stands_apart(lines, start, start + 1):
            start += 1
        while _is_remark(lines[end - 1][1]) and _stands_apart(lines, end - 1, end - 2):
            if lines[end - 2][1].startswith("#"):
                break  # it describes the heading
            end -= 1
    around = [(n, line) for n, line in lines[:start] + lines[end:] if not _DECORATION.match(line)]
    leave_out(draft, around, "text around the list")
    return [(n, line) for n, line in lines[start:end] if not _DECORATION.match(line)]


def leave_out(draft: Draft, lines: Lines, why: str) -> None:
    draft.leave_out("line", *(f'{n} "{line.strip()[:40]}"' for n, line in lines), why=why)


def _is_remark(line: str) -> bool:
    is_sentence = line.endswith((".", ":", "!", "?")) and len(line.split()) > 3
    return (
        is_sentence and line[0].isalpha() and not has_marker(line) and not re.search(">|: ", line)
    )


def _stands_apart(lines: Lines, i: int, beside: int) -> bool:
    return abs(lines[i][0] - lines[beside][0]) > 1 or (beside > i and has_marker(lines[beside][1]))


def read(draft: Draft, lines: Lines) -> None:
    content = [(number, line) for number, line in lines if not _COMMENT.match(line)]
    items = items_of([line for _, line in content])
    ids = [match for _, line in content if (match := _ID.match(line))]
    has_ids = len({match[1] for match in ids}) == len(content) > 0
    texts = [match[2] for match in ids] if has_ids else [item.text for item in items]
    mark = paths.separator_of(texts, draft.layout)
    levels = Levels(items)
    shapes = [
        (levels.depth(item) > 0, len(paths.split(text, mark)) > 1 and not text.startswith(">"))
        for item, text in zip(items[: limits.CATEGORIES], texts, strict=False)
    ]
    nested, routes = shapes.count((True, False)), shapes.count((False, True))
    if routes > nested or (not nested and (True, True) in shapes):
        _read_paths(draft, content, texts, [m[1] for m in ids] if has_ids else [], mark)
    elif not _read_codes(draft, content, has_ids):
        markdown = draft.file.suffix in (".md", ".markdown")
        if markdown or any(has_marker(line) or line.startswith("## ") for _, line in lines):
            content = lines
        _read_outline(draft, content)
    if content is not lines:
        leave_out(draft, [line for line in lines if _COMMENT.match(line[1])], "a comment")


def _read_paths(draft: Draft, lines: Lines, texts: list[str], ids: list[str], mark: str) -> None:
    draft.note_separator(mark)
    for i, (number, _) in enumerate(lines):
        *above, last = paths.split(texts[i], mark)
        name, description = _described(last)
        if not description[:1].islower():  # "Star Wars: Episode I" is a name
            name, description = last, ""
        draft.at_path([*above, name], number, ids[i] if ids else "").describe(description)


def _read_codes(draft: Draft, lines: Lines, has_ids: bool) -> bool:
    """Reads `111 Crops` below `11 Farming`, and says whether the lines are of that kind."""
    found = [match for _, line in lines if (match := (_ID if has_ids else _CODE).match(line))]
    ids = [match[1] for match in found]
    # An outline's numbers shift with every edit, so they make no ids.
    is_outline = all(re.fullmatch(r"[1-9]\d?(\.\d+)*[.)]?", id) for id in ids)
    if len(set(ids)) < len(lines) or (is_outline and not has_ids):
        return False
    parents = draft.parents_by_code(codes.nesting(ids))
    if not parents and (not has_ids or any(line[0].isspace() for _, line in lines)):
        return False
    for (number, _), match in zip(lines, found, strict=True):
        name, description = _described(match[2])
        entry = draft.with_id(match[1], name, number)
        entry.describe(description)
        entry.references = {parents[match[1]]: number} if match[1] in parents else {}
    return True


def _read_outline(draft: Draft, lines: Lines) -> None:
    titles = [number for number, line in lines if line.startswith("# ")]
    if len(titles) == 1 and titles[0] == lines[0][0]:
        leave_out(draft, lines[:1], "a title")
        lines = lines[1:]
    headings = [_HEADING.match(line) for _, line in lines]
    items = items_of([line for _, line in lines])
    titled = iter(items_of([heading[2] for heading in headings if heading]))
    is_marked = any(headings) or any(item.style for item in items)
    levels = Levels(items)
    ranks: list[int] = []  # of the headings on the route
    route: list[str] = []
    for (number, line), heading, item in zip(lines, headings, items, strict=True):
        if heading:
            ranks = [rank for rank in ranks if rank < len(heading[1])] + [len(heading[1])]
            depth, item = len(ranks) - 1, next(titled)
            levels.restart()
        elif is_marked and not item.style and line.endswith("."):
            if route:  # a sentence describes the category above it
                entry = draft.at_path(route)
                entry.description = " ".join([*entry.description.split(), *line.split()])
            else:
                leave_out(draft, [(number, line)], "text around the list")
            continue
        else:
            depth = len(ranks) + levels.depth(item)
        name, description = _described(_plain(item))
        route[depth:] = [name]
        draft.at_path(route, number).describe(description)


def _plain(item: Item) -> str:
    return _EMPHASIS.sub(r"\1", _BOLD_NAME.sub(r"\1: ", item.text))


def _described(text: str) -> tuple[str, str]:
    name, _, description = (text.replace("\t", ": ", 1) + " ").partition(": ")
    return name.strip(), description.strip()
