"""What a column's heading suggests of its role. The cells have to bear a suggestion out."""

import re
from collections.abc import Sequence

from graphcat.files.tables import column_key

Groups = Sequence[Sequence[str]]  # of names; one in an earlier group wins

_THINGS = ("doc", "document", "ticket", "issue", "record", "item", "article", "case", "message")
ID = (
    ("id",),
    ("issuekey",),
    tuple(f"{t}{end}" for t in (*_THINGS, "post", "paper", "unique") for end in ("id", "number")),
    ("key", "uid", "uuid", "identifier", "ticket", "ticketno", "#"),
)
TITLE = (("title", "titel", "titre"), ("subject", "headline", "heading", "betreff"), ("summary",))
TEXT = (
    ("text", "body", "content", "contents", "fulltext", "texte", "inhalt"),
    ("abstract", "abstractnote", "description", "message", "beschreibung"),
    ("summary", "details", "comment", "comments", "review", "feedback", "question", "response"),
)
USUAL = {name for role in (ID, TITLE, TEXT) for group in role for name in group}

# A row mentions these, so their ids and titles may recur in next week's rows even where they are
# unique in today's. No cell can show that.
_MENTIONED = {
    *("user", "author", "customer", "client", "account", "contact", "owner", "agent", "employee"),
    *("member", "patient", "student", "phone", "order", "product", "parent", "source", "job"),
}
_QUESTION_WORDS = 4


def words_of(heading: str) -> list[str]:
    """`fields.shortDescription (HTML)` gives fields, short and description."""
    bare = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", heading[:200])
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).casefold())


def rank(heading: str, groups: Groups) -> int | None:
    """The group that holds the heading's last word, as `Review Text` is a kind of text."""
    last = words_of(heading)[-1:] or [column_key(heading)]
    return next((at for at, group in enumerate(groups) if last[0] in group), None)


def is_question(heading: str) -> bool:
    numbered = re.match(r"(?i)q\d", heading)
    return bool(numbered or re.search("[?\uff1f]", heading) or _is_sentence(heading))


def _is_sentence(heading: str) -> bool:
    return " " in heading and len(words_of(heading)) >= _QUESTION_WORDS


def names_an_id(heading: str) -> bool:
    """Such as `tweet_id`, `PMID`, `number` or `UT (Unique ID)`, but not `user_id`."""
    words = words_of(re.sub(r"[()\[\]]", " ", heading))
    ending = re.search(r"(?:^|\W)[A-Z]{1,3}ID$", heading) or words[-1:] in (["id"], ["uuid"])
    joined = len(words) == 1 and words[0].endswith("id") and words[0][:-2] in USUAL
    return bool(ending or joined or words == ["number"]) and not is_mentioned(heading)


def is_mentioned(heading: str) -> bool:
    return not _MENTIONED.isdisjoint(words_of(heading))
