"""The levels that codes imply: 1.2 below 1, 111 below 11, 4320 below 4300, 311 below 31-33."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graphcat import limits

_PART = re.compile(r"\d+|[^\W\d_]+")
_RANGE = re.compile(r"(\w+)[-–](\w+)")
_MOST = 0.9
_RANGES = 2_000  # each is compared with every other


@dataclass(frozen=True)
class Nesting:
    parents: dict[str, str]
    sure: bool = True  # 1, 2 and 21 may be a hierarchy, or only row numbers with gaps


def nesting(codes: Sequence[str]) -> Nesting:
    """`codes` are in the file's order, which is part of the evidence."""
    codes = [code for code in dict.fromkeys(codes) if 0 < len(code) <= limits.NAME_CHARACTERS]
    spans = _ranges(codes)
    plain = [code for code in codes if code not in spans]
    parted = _by_parts(plain) or _by_padding(plain)
    longer = _by_prefix({code: code for code in plain})
    added = {code: parent for code, parent in longer.items() if parted.get(code) != parent}
    sure = True
    if added and not _are_counted(added, set(plain)):
        linked = _with_ranges(codes, parted | longer, spans)
        shortest = min(map(len, plain))
        below = [code for code in plain if len(code) > shortest]
        if sum(code in linked for code in below) >= _MOST * len(below):
            sure = _is_depth_first(plain, longer) or len(set(map(len, plain))) > 3
            sure = sure or bool(spans) or any(code[0] == "0" and code[1:] for code in plain)
            if sure or not parted:
                parted |= longer
            else:
                sure = True
    return Nesting(_with_ranges(codes, parted, spans), sure)


def _by_parts(codes: list[str]) -> dict[str, str]:
    """A parent ends where a mark, or a change between letters and digits, follows it."""
    known = set(codes)
    known_as = {code.removesuffix(".0"): code for code in codes if code[:-2] not in known}
    known_as |= {code.rstrip("."): code for code in codes}
    parents = {}
    for code in codes:
        # `cars-used` is a slug, and says nothing of `cars`.
        is_slug = not re.search(r"[\d./:]", code) and not code.isupper()
        for part in reversed([] if is_slug else list(_PART.finditer(code))[:-1]):
            if known_as.get(code[: part.end()], code) != code:
                parents[code] = known_as[code[: part.end()]]
                break
    fewest = min((len(_PART.findall(code)) for code in codes), default=0)
    longer = sum(len(_PART.findall(code)) > fewest for code in codes)
    return parents if 2 * len(parents) >= longer else {}


def _by_prefix(stems: dict[str, str]) -> dict[str, str]:
    """`stems` maps the part of each code that counts to the code."""
    parents = {}
    for stem, code in stems.items():
        above = (stem[:end] for end in range(len(stem) - 1, 0, -1))
        if not re.search(r"[a-z]{3}$", stem) and (found := next(filter(stems.get, above), None)):
            parents[code] = stems[found]
    return parents


def _by_padding(codes: list[str]) -> dict[str, str]:
    """Codes of one length, in which zeros fill the lower levels."""
    digits = {code: re.sub(r"[-. ]", "", code) for code in codes}
    if len(set(map(len, digits.values()))) != 1 or not all(map(str.isdecimal, digits.values())):
        return {}
    for step in (1, 2, 3):  # the digits that each level takes
        stems = {
            code: number[: -(-len(number.rstrip("0")) // step) * step]
            for code, number in digits.items()
        }
        parents = _by_prefix({stem: code for code, stem in stems.items()})
        if _has_even_levels(stems, parents):
            break
    tops = [digits[code] for code in codes if code not in parents]
    numbers = set(map(int, digits.values()))
    # Row numbers reach 200 by way of 199, and one round number alone is only where they start.
    is_padded = all(top.endswith("0") and int(top) - 1 not in numbers for top in tops)
    return parents if is_padded and (tops[1:] or parents.keys() & parents.values()) else {}


def _has_even_levels(stems: dict[str, str], parents: dict[str, str]) -> bool:
    lengths: dict[int, Counter[int]] = defaultdict(Counter)
    depths: dict[str | None, int] = {None: 0}
    for code in sorted(stems, key=lambda code: len(stems[code])):
        depths[code] = depths[parents.get(code)] + 1
        lengths[depths[code]][len(stems[code])] += 1
    return all(max(level.values()) >= 0.8 * level.total() for level in lengths.values())


def _are_counted(longer: dict[str, str], codes: set[str]) -> bool:
    """Whether the longer codes only go on counting, as 1.10 does after 1.9."""

    def before(code: str) -> str:
        stem = code.rstrip("0123456789")
        number = code[len(stem) :]
        return f"{stem}{int(number) - 1}" if number and number[0] != "0" else ""

    return sum(before(code) in codes for code in longer) >= _MOST * len(longer)


def _is_depth_first(codes: list[str], parents: dict[str, str]) -> bool:
    """Whether each code comes within its parent's stretch of the file, and not merely by size."""
    route: list[str] = []
    misplaced = 0
    for code in codes:
        while route and route[-1] != parents.get(code):
            route.pop()
        misplaced += code in parents and not route
        route.append(code)
    sizes = list(map(len, codes))
    is_telling = sizes != sorted(sizes) or len(set(sizes)) > 2
    return is_telling and misplaced <= (1 - _MOST) * len(parents)


def _ranges(codes: list[str]) -> dict[str, tuple[str, str]]:
    """`1-2` after `1` is its child; before it, or without it, it is a range."""
    order = {code: i for i, code in enumerate(codes)}
    spans = {
        code: (match[1], match[2])
        for code in codes
        if (match := _RANGE.fullmatch(code))
        and len(match[1]) == len(match[2])
        and match[1] <= match[2]
        and match[2][-1].isdigit()
        and order.get(match[1], len(codes)) > order[code]
    }
    return spans if len(spans) <= min(_RANGES, len(codes) // 2) else {}


def _with_ranges(
    codes: list[str], parents: dict[str, str], spans: dict[str, tuple[str, str]]
) -> dict[str, str]:
    """Puts each code that has no parent below the narrowest range that holds it."""
    narrowest = sorted(
        sorted(spans, key=lambda c: spans[c][1]), key=lambda c: spans[c][0], reverse=True
    )
    found = dict(parents)
    for code in (code for code in codes if code not in parents):
        low, high = spans.get(code, (code, code))
        for other in narrowest:
            start, end = spans[other]
            if spans.get(code) != (start, end) and start <= low and high[: len(end)] <= end:
                found[code] = other
                break
    return found
