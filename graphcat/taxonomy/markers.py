"""The depth of each line of an outline, from its indentation, bullets, numbers and letters."""

import re
from collections import Counter
from dataclasses import dataclass

_BULLETS = "-*+–—•◦▪▫■□●○‣⁃·§➢➤►✓\uf0a7\uf0b7\uf0d8"  # the last three are Word's
_MARKER = re.compile(
    rf"(?:(?P<bullet>(?:[-–—] ){{1,20}}[-–—]|[-*–—]{{2,20}}|[{_BULLETS}o])"
    r"|(?P<dotted>(?:\d{1,4}|[A-Z])(?:\.(?:\d{1,4}|[a-z]))+)[.)]?"
    r"|(?P<open>\(?)(?P<count>\d{1,6}|[A-Za-z]|[ivxl]{2,8}|[IVXL]{2,8})(?P<close>[.)]?))"
    r"(?P<gap>\s+)(?:\[[ xX]\] )?(?=\S)"
)
_BRANCHES = re.compile(r"[\s│|]*+[├└|`+\\][─-]{2,}+\s?")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


@dataclass(frozen=True)
class Item:
    indent: int
    text: str
    style: str = ""  # the marker's kind, such as "a." or "•"; a plain line has none
    ordinal: int = 0
    parts: int = 0  # 3 for "1.2.4"


def has_marker(line: str) -> bool:
    match = _MARKER.match(line.lstrip())
    return bool(match and (match["close"] or not match["count"]))


def items_of(lines: list[str]) -> list[Item]:
    """A marker that could also start a name, as in "E. coli", needs others of its kind."""
    lines = [
        _BRANCHES.sub(lambda m: " " * len(m[0]), s, 1) if _BRANCHES.match(s) else s for s in lines
    ]
    matches = [_MARKER.match(line.lstrip()) for line in lines]
    found = [match for match in matches if match]
    counts = {match["count"].lower() for match in found if match["close"]}
    stems = {match["dotted"].split(".")[0] for match in found if match["dotted"]}
    is_list = any(m["dotted"] or m["bullet"] not in (None, "o") for m in found) or "1" in counts
    is_lettered = is_list or {"a", "b"} <= counts or {"i", "ii"} <= counts
    # "1 Health" and "2 Sport" are numbered, but "1 star" and "2 stars" are not.
    is_counted = [m and m["count"] for m in matches] == [str(n + 1) for n in range(len(lines))]
    is_counted &= len({m.string[m.end() :][:3] for m in found}) > max(1, len(lines) // 2)
    last: dict[str, int] = {}
    items = []
    for line, match in zip(lines, matches, strict=True):
        text = line.lstrip()
        indent = len(line[: -len(text)].expandtabs(4)) if text else 0
        style, ordinal, parts = "", 0, 0
        if match and match["dotted"]:
            style, parts = "1.", match["dotted"].removesuffix(".0").count(".") + 1
            if match["dotted"][0].isalpha() and not stems & {m["count"] for m in found[:1]}:
                style = ""
        elif match and (bullet := match["bullet"]):
            repeats = len(bullet.replace(" ", ""))
            style, indent = re.sub(r"[*+–—]", "-", bullet[0]), indent + 4 * (repeats - 1)
            style *= bullet != "o" or is_list or "\t" in match["gap"]
        elif match:
            count, is_tabbed = match["count"], "\t" in match["gap"]
            if match["close"] and (count.isdigit() or is_lettered or is_tabbed):
                kind, ordinal = _ordinal(count, last)
                style = match["open"] + kind + match["close"]
                last[kind] = ordinal
            elif not match["open"] and (
                is_counted
                or is_tabbed
                or count in stems
                or (stems and count.isdigit() and int(count) == last.get("1", 0) + 1)
            ):
                style = "1."
                last["1"] = ordinal = int(count) if count.isdigit() else 0
            parts = int(style == "1.")
        items.append(
            Item(indent, text[match.end() :] if match and style else text, style, ordinal, parts)
        )
    return items


def _ordinal(count: str, last: dict[str, int]) -> tuple[str, int]:
    """The kind of numbering, and the number. "i" is a letter only after "h"."""
    if count.isdigit():
        return "1", int(count)
    letter, roman = ("a", "i") if count.islower() else ("A", "I")
    position = ord(count[0].lower()) - ord("a") + 1
    if set(count.lower()) <= set(_ROMAN):
        values = [_ROMAN[digit] for digit in count.lower()]
        value = sum(-v if v < w else v for v, w in zip(values, [*values[1:], 0], strict=True))
        follows = value in (1, last.get(roman, 0) + 1)
        if count[1:] or (follows and last.get(letter) != position - 1):
            return roman, value
    return letter, position


class Levels:
    """Follows an outline line by line. A new kind of marker opens a level; a known one returns."""

    def __init__(self, items: list[Item]) -> None:
        self._route: list[tuple[int, Item]] = []
        # One odd space is a slip, unless the outline is indented by single spaces.
        self._step = 1 if Counter(item.indent for item in items)[1] > 1 else 2
        self._is_counted = any(item.ordinal > 1 for item in items)  # Markdown allows "1." for all

    def restart(self) -> None:
        self._route.clear()

    def depth(self, item: Item) -> int:
        """0 at the top."""
        route, indent = self._route, item.indent // self._step
        while route and route[-1][0] > indent:
            route.pop()
        beside = [(i, other) for i, (at, other) in enumerate(route) if at == indent]
        if not item.style:
            peers = [i for i, _ in beside[:1]]
        elif item.parts > 1:
            peers = [i for i, other in beside if other.parts >= item.parts][:1]
        else:
            alike = [(i, o) for i, o in beside if o.style == item.style and o.parts == item.parts]
            peers = [i for i, other in alike if other.ordinal == item.ordinal - 1]
            restarts = (
                self._is_counted
                and item.ordinal == 1
                and alike
                and route[-1][1].style != item.style
            )
            if not peers and not restarts:
                peers = [i for i, _ in alike] or [i for i, o in beside if item.parts and o.parts][
                    :1
                ]
        if peers:
            del route[peers[-1] :]
        route.append((indent, item))
        return len(route) - 1
