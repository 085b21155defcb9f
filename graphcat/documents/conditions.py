"""Narrows documents by the user's columns and by their tags, as --where does."""

import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, Protocol

from graphcat.documents.record import property_name
from graphcat.errors import InputError
from graphcat.files.profiles import MISSING
from graphcat.files.tables import column_key, named
from graphcat.progress import some
from graphcat.taxonomy import Taxonomy

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TAG, _EXACT_TAG, _CONFIDENCE = ("tag", "tags"), "exacttag", "confidence"
_STATES = ("classified", "corrected")
_NO_TAG = ("none", "untagged")
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_OURS = "graphcat."
_AFTER_NAME = re.compile(r"\s*(<=|>=|!=|==?|<|>)(.*)", re.DOTALL)
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([T ][\d:]+)?)?)?")

ABSENT = -1.0  # the best confidence of a document that has none of the tags asked for


class _Test(NamedTuple):
    text: str
    name: str
    sign: str
    wanted: str

    def refused(self, advice: str) -> InputError:
        return InputError(f"Cannot read the condition '{self.text}'. {advice}")


class ValueTest:
    """Whether one value of a column is of the kind that a condition names."""

    def __init__(self, column: str, sign: str, wanted: str) -> None:
        self.column, self._wanted, self._folded = column, wanted, wanted.casefold()
        self.is_wanted = (sign != "!=") == bool(wanted)  # or else no value may match
        self._is_order, self._compare = sign in _ORDERS, _ORDERS.get(sign, operator.eq)
        self._date = wanted.replace(" ", "T") if _DATE.fullmatch(wanted) else None
        self._number = _number(wanted)

    def matches(self, value: Any) -> bool:
        if value == "" or not self._wanted:
            return value != ""
        if isinstance(value, date):  # by as much as was given: 2024, 2024-03 or 2024-03-01
            start = value.isoformat()[: len(self._wanted)]
            return self._date is not None and self._compare(start, self._date)
        if self._number is not None and (type(value) in (int, float) or self._is_order):
            number = value if type(value) in (int, float) else _number(str(value))
            return number is not None and self._compare(number, self._number)
        folded = str(value).casefold()
        return not (self._is_order and folded in MISSING) and self._compare(folded, self._folded)

    def among(self, values: Sequence[Any]) -> list[bool]:
        """The same for all of a column's values, which also shows a mistaken date."""
        found = list(map(self.matches, values))
        is_undated = self._wanted and not self._date and (self._is_order or not any(found))
        if is_undated and any(isinstance(value, date) for value in values):
            raise InputError(f"Column '{self.column}' holds dates. Write 2024-03-01 or 2024-03.")
        return found


class Subject(Protocol):
    """One document, or many. For many, each answer is an array."""

    def best(self, categories: Collection[str]) -> Any:
        """The highest confidence of a tag among these, or ABSENT."""

    def has(self, test: ValueTest) -> Any:
        """Whether any value of the column matches."""

    def state(self, name: str) -> Any:
        """Whether it is classified, or corrected."""


class _Row(NamedTuple):
    fields: Mapping[str, Any]
    tags: Mapping[str, float]

    def best(self, categories: Collection[str]) -> float:
        return max((sure for id, sure in self.tags.items() if id in categories), default=ABSENT)

    def has(self, test: ValueTest) -> bool:
        value = self.fields.get(test.column, [])
        return any(map(test.matches, value if isinstance(value, list) else [value]))

    def state(self, name: str) -> bool:
        return name == "classified" and bool(self.tags)


class Conditions:
    """A user's column named `tag` or `confidence` comes first. `graphcat.tag` is then the tag."""

    def __init__(self, texts: Sequence[str], columns: Sequence[str], taxonomy: Taxonomy) -> None:
        self._all = taxonomy.categories.keys()
        self.of_columns: list[ValueTest] = []
        self._branches: list[tuple[set[str], bool]] = []  # and whether a tag must be in each
        self._confidences: list[tuple[Callable[[float, float], bool], float]] = []
        self._states: list[tuple[str, bool]] = []
        for test in (_parsed(text, columns) for text in texts):
            key = column_key(test.name).removeprefix("graphcat")
            is_ours = key in (*_TAG, _EXACT_TAG, _CONFIDENCE, *_STATES) and (
                test.name not in columns
                if test.name.startswith(_OURS)
                else not _columns_named(columns, test.name)
            )
            if not is_ours:
                column = column_among(columns, test.name)
                self.of_columns.append(ValueTest(column, test.sign, test.wanted))
            elif key == _CONFIDENCE:
                self._confidences.append(_confidence(test))
            elif key in _STATES:
                self._states.append((key, _is_yes(test)))
            else:
                self._branches.append(_branch(test, taxonomy, below=key != _EXACT_TAG))

    @property
    def ask_about_tags(self) -> bool:
        return bool(self._branches or self._confidences or self._states)

    def hold(self, fields: Mapping[str, Any], tags: Mapping[str, float]) -> bool:
        """For a row that is no stored document. `tags` are category ids with their confidence."""
        return bool(self.met_by(_Row(fields, tags)))

    def met_by(self, subject: Subject) -> Any:
        """The confidence is that of the tags asked for, or else of the best tag."""
        met: Any = True
        for branch, wanted in self._branches:
            met &= (subject.best(branch) != ABSENT) == wanted
        asked: list[Collection[str]] = [branch for branch, wanted in self._branches if wanted]
        for compare, bound in self._confidences:
            for best in map(subject.best, asked or [self._all]):
                met &= compare(best * (best != ABSENT), bound)
        for name, wanted in self._states:
            met &= subject.state(name) == wanted
        for test in self.of_columns:
            met &= subject.has(test) == test.is_wanted
        return met


def condition(name: str, sign: str, value: str) -> str:
    """The text that is read back as just this, whatever characters the value holds."""
    is_plain = value == value.strip() and not re.search(r"^['\"]|=|^[<>]", value)
    return name + sign + (value if is_plain else f'"{value}"')


def own_name(name: str, columns: Sequence[str]) -> str:
    """What to call graphcat's `tag`, `confidence` and the like, beside these columns."""
    return _OURS + name if _columns_named(columns, name) else name


def column_among(columns: Sequence[str], name: str) -> str:
    if not (found := _columns_named(columns, name)):
        known = (
            f"The columns are {some(list(columns), 20)}." if columns else "They have no columns."
        )
        raise InputError(f"No document has a column '{name}'. {known}")
    return found[0]


def _columns_named(columns: Sequence[str], name: str) -> list[str]:
    keys = map(column_key, (name, property_name(name)))
    return [name] if name in columns else named(columns, keys)


def _parsed(text: str, columns: Sequence[str]) -> _Test:
    """The name ends at the first sign, unless it is that of a column with a sign in it."""
    ends = [len(name) for name in columns if text.startswith(name)]
    if first := re.search(r"!=|[=<>]", text[1:]):
        ends.append(1 + first.start())
    for end in sorted(ends, reverse=True):
        if rest := _AFTER_NAME.match(text, end):
            name, wanted = text[:end], rest[2].strip()
            is_quoted = len(wanted) > 1 and wanted[0] == wanted[-1] and wanted[0] in "'\""
            name = name if name in columns else name.strip()
            return _Test(text, name, rest[1], wanted[1:-1] if is_quoted else wanted)
    raise _Test(text, "", "", "").refused("Write it as year>=2024, status=open or tag=Science.")


def _number(text: str) -> int | float | None:
    if not _NUMBER.fullmatch(text):
        return None
    return int(text) if len(text) <= 20 and text.lstrip("-").isdecimal() else float(text)


def _branch(test: _Test, taxonomy: Taxonomy, *, below: bool) -> tuple[set[str], bool]:
    if test.sign in _ORDERS:
        raise test.refused("Write tag=NAME or tag!=NAME.")
    if not test.wanted or (test.wanted.lower() in _NO_TAG and not taxonomy.matches(test.wanted)):
        return set(taxonomy.ids), test.sign == "!="
    ids = {taxonomy.find(test.wanted)}
    return taxonomy.with_descendants(ids) if below else ids, test.sign != "!="


def _confidence(test: _Test) -> tuple[Callable[[float, float], bool], float]:
    if not re.fullmatch(r"0|0?\.\d+|1(\.0*)?", test.wanted):
        raise test.refused("A confidence is from 0 to 1: confidence>=0.8.")
    return (_ORDERS | {"!=": operator.ne}).get(test.sign, operator.eq), float(test.wanted)


def _is_yes(test: _Test) -> bool:
    if test.sign in _ORDERS or test.wanted.lower() not in _ANSWERS:
        raise test.refused(f"Write {test.name}=yes or {test.name}=no.")
    return _ANSWERS[test.wanted.lower()] == (test.sign != "!=")
