"""What the heading of a column, or the key of a record, suggests. The cells have the last word."""

import re
from collections.abc import Iterable

from graphcat.files.tables import column_key, named

ID = ("id", "uniqueid", "categoryid", "topicid", "uri", "code", "key", "identifier", "notation")
NAME = ("name", "label", "preflabel", "categoryname", "title", "term")
SUBJECT = ("category", "topic", "tag")  # a name where it stands alone, and else perhaps a level
PARENT = ("parent", "parents", "broader")
DESCRIPTION = ("description", "definition", "scopenote", "notes", "note")
SYNONYMS = ("synonyms", "altlabel", "altlabels", "aliases", "keywords")
EXAMPLES = ("examples", "example")
PATH = ("path", "fullpath", "categorypath", "breadcrumb", "hierarchy")
DEPTH = ("level", "tier", "depth")
MATCHED_AS = ("matchedas",)
MERGED_INTO = ("mergedinto",)
DOWNLOAD = {"id", "name", "parent", "path", "synonyms"}  # among the columns that graphcat writes
RETIRED = ("retired", "deprecated")

_LEVEL = re.compile(
    r"(?:level|tier|lvl|l|category|cat|topic|ebene)(?P<number>\d{1,9})(?:name|label)?"
    r"|(?:main|top|(?P<subs>(?:sub)*))(?:category|topic|theme|group|class)"
)
_ROLES = {*ID, *NAME, *SUBJECT, *PARENT, *DESCRIPTION, *SYNONYMS, *EXAMPLES, *PATH, *DEPTH}


def words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def mentioning(headings: Iterable[str], names: tuple[str, ...]) -> list[str]:
    """Those that are one of the names, and then those that have one among their few words."""
    given = list(headings)
    partly = [h for name in names for h in given if name in words(h) and len(words(h)) < 5]
    return list(dict.fromkeys(named(given, names) + partly))


def parents_among(headings: Iterable[str]) -> list[str]:
    given = list(headings)
    joined = [
        h for h in given if column_key(h).startswith("parent") and column_key(h)[6:] in _ROLES
    ]
    return list(dict.fromkeys(named(given, PARENT) + joined + mentioning(given, PARENT)))


def names_among(headings: Iterable[str], language: str) -> list[str]:
    given = list(headings)
    found = named(given, (f"label{language}", f"name{language}", *NAME, "labelen", "nameen"))
    return found + [h for h in given if re.fullmatch("(label|name) [a-z]{2}", " ".join(words(h)))]


def level_rank(heading: str) -> tuple[int, int] | None:
    """Sorts `Level 1` before `Level 2`, and `Theme` before `Subtheme`."""
    match = _LEVEL.fullmatch(column_key(heading))
    return (int(match["number"] or 0), len(match["subs"] or "")) if match else None


def is_group(heading: str) -> bool:
    """Whether it names a level with no place of its own, as `Theme` and `Code group 1` do."""
    return level_rank(heading) in (None, (0, 0)) and (0, 0) in map(level_rank, words(heading)[:3])


def is_heading(key: str) -> bool:
    """`key` is a `column_key`: a role, perhaps with a short word that qualifies it."""
    qualified = re.fullmatch(r"parent(.*)|(.*)(?:id|code|name|label|title)|(label|name)..", key)
    rest = qualified and (qualified[1] or qualified[2] or qualified[3])
    return any(part in _ROLES or level_rank(part) for part in (key, rest or ""))


def is_list_heading(cell: str) -> bool:
    """Whether it can head a list of one column, in which "Notes" is only a category."""
    key = re.sub("s$", "", re.sub("ies$", "y", column_key(cell)))
    is_named = key in (*NAME, *SUBJECT, *PATH, "code") or names_among([cell], "en")
    return bool(is_named or level_rank(key) or level_rank(cell))
