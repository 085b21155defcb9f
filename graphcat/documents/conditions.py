"""Narrows documents by the user's columns and by their tags, as --where does."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from graphcat.documents.record import property_name
from graphcat.errors import InputError
from graphcat.files.tables import column_key, named
from graphcat.progress import some
from graphcat.taxonomy import Taxonomy

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TAG, _CONFIDENCE = ("tag", "tags"), ("confidence",)
_NO_TAG = ("none", "untagged")

Tags = Mapping[str, float]  # category ids with their confidence, the best first


class _Test(NamedTuple):
    text: str
    name: str
    sign: str
    wanted: str


class Conditions:
    """A user's column named `tag` or `confidence` comes first. `graphcat.tag` is then the tag."""

    def __init__(self, texts: Sequence[str], columns: Sequence[str], taxonomy: Taxonomy) -> None:
        self._of_columns: list[Callable[[dict[str, Any]], bool]] = []
        self._branches: list[tuple[set[str], bool]] = []  # and whether a tag must be in each
        self._confidences: list[tuple[Callable[[float, float], bool], float]] = []
        for test in map(_parsed, texts):
            key = column_key(test.name).removeprefix("graphcat")
            if key not in _TAG + _CONFIDENCE or _columns_named(columns, test.name):
                self._of_columns.append(_of_column(test, columns))
            elif key in _TAG:
                self._branches.append(_branch(test, taxonomy))
            else:
                self._confidences.append(_confidence(test))

    @property
    def ask_about_tags(self) -> bool:
        return bool(self._branches or self._confidences)

    def hold(self, fields: dict[str, Any], tags: Tags) -> bool:
        """The confidence is that of the tags asked for, or else of the best tag."""
        if any(branch.isdisjoint(tags) == wanted for branch, wanted in self._branches):
            return False
        asked = [branch for branch, wanted in self._branches if wanted] or [set(tags)]
        sure = [max((tags[id] for id in tags if id in branch), default=0.0) for branch in asked]
        return all(
            compare(found, bound) for compare, bound in self._confidences for found in sure
        ) and all(holds(fields) for holds in self._of_columns)


def _parsed(text: str) -> _Test:
    parts = re.fullmatch(r"\s*(.+?)\s*(<=|>=|!=|==?|<|>)\s*(['\"]?)(.*?)\3\s*", text)
    if not parts:
        raise InputError(
            f"Cannot read --where '{text}'. Write it as year>=2024, status=open or tag=Science."
        )
    return _Test(text, parts[1], parts[2], parts[4])


def _branch(test: _Test, taxonomy: Taxonomy) -> tuple[set[str], bool]:
    if test.sign in _ORDERS:
        raise InputError(f"Cannot read --where '{test.text}'. Write tag=NAME or tag!=NAME.")
    if not test.wanted or (test.wanted.lower() in _NO_TAG and not taxonomy.matches(test.wanted)):
        return set(taxonomy.ids), test.sign == "!="
    return taxonomy.with_descendants([taxonomy.find(test.wanted)]), test.sign != "!="


def _confidence(test: _Test) -> tuple[Callable[[float, float], bool], float]:
    if not re.fullmatch(r"0|0?\.\d+|1(\.0*)?", test.wanted):
        raise InputError(
            f"Cannot read --where '{test.text}'. A confidence is from 0 to 1: confidence>=0.8."
        )
    return (_ORDERS | {"!=": operator.ne}).get(test.sign, operator.eq), float(test.wanted)


def _columns_named(columns: Sequence[str], name: str) -> list[str]:
    keys = map(column_key, (name, property_name(name)))
    return [name] if name in columns else named(columns, keys)


def column_among(columns: Sequence[str], name: str) -> str:
    if not (found := _columns_named(columns, name)):
        known = (
            f"The columns are {some(list(columns), 20)}." if columns else "They have no columns."
        )
        raise InputError(f"No document has a column '{name}'. {known}")
    return found[0]


def _of_column(test: _Test, columns: Sequence[str]) -> Callable[[dict[str, Any]], bool]:
    column, sign, wanted = column_among(columns, test.name), test.sign, test.wanted
    compare = _ORDERS.get(sign, operator.eq)

    def matches(value: Any) -> bool:
        if isinstance(value, date):  # by as much as was given: 2024, 2024-03 or 2024-03-01
            if not re.fullmatch(r"\d{4}(-\d\d(-\d\d([T ][\d:]+)?)?)?", wanted):
                raise InputError(f"Column '{column}' holds dates. Write 2024-03-01 or 2024-03.")
            return compare(value.isoformat()[: len(wanted)], wanted.replace(" ", "T"))
        if re.fullmatch(r"-?\d+(\.\d+)?", wanted) and (
            type(value) in (int, float) or sign in _ORDERS
        ):
            return bool(re.fullmatch(r"-?\d+(\.\d+)?", str(value))) and compare(
                float(value), float(wanted)
            )
        return compare(str(value).casefold(), wanted.casefold())

    def holds(fields: dict[str, Any]) -> bool:
        value = fields.get(column, [])
        values = value if isinstance(value, list) else [value]
        return (any(map(matches, values)) if wanted else not values) != (sign == "!=")

    return holds
