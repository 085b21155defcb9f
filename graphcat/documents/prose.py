"""Finds the text and the title among columns that lack the usual names."""

from collections.abc import Sequence

from graphcat.documents.headings import TEXT, TITLE, is_mentioned, is_question, rank, words_of
from graphcat.files.profiles import PROSE_WORDS, Profile, ends_sentence

_ANSWER_WORDS = 3  # cells shorter than this on average are labels or names
_SHORT_TEXT = 4  # a column so brief may give way to prose, though it has a usual name
_DWARFS = 3  # a column with this many times the words of another is plainly the text
_TITLE_WORDS = 30


def holds_words(column: Profile) -> bool:
    return column.share("phrase", "prose", "structure") > 0 or column.kind in ("code", "empty")


def _is_varied(column: Profile) -> bool:
    """People's own words seldom recur, as the choices of a closed question do."""
    long = [cell for cell in column.filled if len(cell) > 15]  # "No" and "Nothing" recur anywhere
    return 2 * len(set(long)) > len(long) if len(long) > 3 else column.variety > 0.5


def _is_prose(column: Profile) -> bool:
    long = column.kind == "prose" or column.mean_words >= PROSE_WORDS
    return long and column.sentences >= 0.4


def open_questions(columns: Sequence[Profile]) -> list[Profile]:
    """The columns that hold people's own words."""
    return [
        column
        for column in columns
        if (_is_prose(column) or (column.mean_words >= _ANSWER_WORDS and column.sentences >= 0.4))
        and _is_varied(column)
        and not _holds_names(column)
    ]


def find_text(free: Sequence[Profile], usual: Profile | None, *, has_title: bool) -> list[Profile]:
    """The likeliest columns. `usual` is the one that has a usual name, and is not among `free`."""
    if usual:
        return _instead_of(usual, free) or [usual]
    if len(free) == 1 and not has_title:
        return list(free)
    own = open_questions(free)
    own = [column for column in own if not _is_short_form(column)] or own
    if len(asked := [column for column in own if is_question(column.name)]) > 1:
        return asked
    for group in range(len(TEXT)):
        called = [c for c in free if _text_rank(c) == group and c.share("phrase", "prose")]
        called = [c for c in called if c in own or (not own and (_is_prose(c) or not has_title))]
        if called:
            longest = _longest([*called, *(c for c in own if c not in called)])
            return [column for column in longest if column in called] or called + longest
    prose = [column for column in own if _is_prose(column) and column.kind != "structure"]
    if prose or has_title:
        return _longest(prose + [c for c in asked if c not in prose and not has_title])
    return asked or _longest(own) or [column for column in free if _is_prose(column)]


def _text_rank(column: Profile) -> int | None:
    return None if is_question(column.name) else rank(column.name, TEXT)


def _instead_of(usual: Profile, free: Sequence[Profile]) -> list[Profile]:
    """A product's description, say, is not the text of its review."""
    if rank(usual.name, TEXT) == 0:
        return []
    repeats = len(usual.filled) > 3 and not _is_varied(usual)
    if not repeats and usual.mean_words >= _SHORT_TEXT:
        return []
    own = open_questions(free)
    rivals = [c for c in own if repeats or c.mean_words >= _DWARFS * usual.mean_words]
    called = [column for column in rivals if _text_rank(column) == 0]
    return called or ([usual, *rivals] if repeats and any(map(_is_prose, rivals)) else [])


def _longest(columns: Sequence[Profile]) -> list[Profile]:
    """Those that no other dwarfs."""
    words = [column.mean_words * column.fullness for column in columns]
    return [c for c, own in zip(columns, words, strict=True) if _DWARFS * own > max(words)]


def find_title(
    free: Sequence[Profile], text: Profile | None, *, by_heading: bool, by_cells: bool = False
) -> str | None:
    """A title differs from row to row, and is short.

    `by_heading` takes a kind of title, such as `Article Title`. Otherwise a name or a short form of
    the text will do, and with `by_cells` any column that reads as titles do.
    """
    fit = [
        column
        for column in free
        if not is_question(column.name)
        and (by_cells or words_of(column.name)[-1:] == ["name"] or _is_titled(column))
        and column.kind in ("phrase", "prose")
        and column.variety > 0.7
        and column.mean_words < _TITLE_WORDS
    ]
    if by_heading:
        titled = (c for c in fit if rank(c.name, TITLE[:2]) is not None and _is_own(c, text, free))
        return next((column.name for column in titled if text or len(free) > 1), None)
    assert text
    fit = [column for column in fit if column.fullness > 0.7 and not is_question(text.name)]
    found = [column for column in fit if _names_a_thing(column, text, free)]
    found += [column for column in fit if _is_short_form(column)]
    found += [column for column in fit if by_cells and _reads_as_titles(column, text)]
    return found[0].name if found else None


def _is_titled(column: Profile) -> bool:
    return rank(column.name, TITLE[:2]) is not None or _is_short_form(column)


def _is_own(column: Profile, text: Profile | None, free: Sequence[Profile]) -> bool:
    """`Job Title` is the title of a `Job Description`, but not of an employee's comment."""
    if text and words_of(column.name)[:-1] == words_of(text.name)[:-1]:
        return True
    stem = words_of(column.name)[:-1]
    described = (c for c in free if words_of(c.name)[:-1] == stem and _text_rank(c) is not None)
    return any(described) or (not is_mentioned(column.name) and column.fullness > 0.5)


def _is_short_form(column: Profile) -> bool:
    return words_of(column.name)[-2:-1] == ["short"] and rank(column.name, TEXT) is not None


def _names_a_thing(column: Profile, text: Profile, free: Sequence[Profile]) -> bool:
    """The name of what the text describes, and not that of the person who wrote it."""
    words = words_of(column.name)
    if words[-1:] != ["name"] or words[:-1] not in ([], words_of(text.name)[:-1]):
        return False
    if not _holds_names(column) and column.mean_words >= 2:
        return True
    has_mail = any(c.kind == "address" and "@" in c.filled[-1] for c in free)
    return words_of(text.name)[-1:] == ["description"] and not has_mail


def _holds_names(column: Profile) -> bool:
    """Whether most cells are a few capitalised words, as the names of people and places are."""
    cells = [cell.split() for cell in column.filled[:100]]
    names = sum(len(words) < 5 and all(word[0].isupper() for word in words) for words in cells)
    return 2 * names > len(cells) and column.mean_words < _SHORT_TEXT


def _reads_as_titles(column: Profile, text: Profile) -> bool:
    stopped = sum(map(ends_sentence, column.filled)) / len(column.filled)
    shorter = _DWARFS * column.mean_words <= text.mean_words
    plain = column.sentences > 0.6 and stopped < 0.3 and not _holds_names(column)
    return shorter and plain and column.variety > 0.9 and not is_mentioned(column.name)
