"""Columns of dates, as people and programs write them."""

from datetime import UTC, date, datetime

import pytest

from graphcat.documents.values import ColumnType

DAY, MORNING = date(2024, 3, 14), datetime(2024, 3, 14, 9, 5)


def typed(*cells):
    column = ColumnType("when", typed=False)
    for cell in cells:
        column.observe(cell)
    return list(map(column.convert, cells))


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        (["14/Mar/24", "14-MAR-2024", "March 14th, 2024", "Thursday, 14 March 2024"], DAY),
        (["3/14/24", "2024.03.14", "14. 3. 2024", "2024年3月14日", "2024-3-14"], DAY),
        (["14/Mar/24 9:05 AM", "14.03.24 09:05", "Mar 14, 2024 at 9:05 a.m.", "2024-03-14 09:05:00.000"], MORNING),
        (["Thu, 14 Mar 2024 10:05:00 +0100", "Thu Mar 14 09:05:00 +0000 2024", "2024-03-14 09:05:00 UTC",
          "2024/03/14 10:05:00 AM GMT+1", "2024-03-14T04:05:00.000-0500"], MORNING.replace(tzinfo=UTC)),
    ],
)  # fmt: skip
def test_common_ways_of_writing_a_date(cells, value):
    assert [typed(cell)[0] for cell in cells] == [value] * len(cells)


def test_one_cell_settles_the_order_of_day_and_month():
    assert typed("01/02/24", "13/02/24") == [date(2024, 2, 1), date(2024, 2, 13)]


@pytest.mark.parametrize(
    "cell", ["01/02/24", "1.2.10", "10-12-24", "31/02/2024", "3 cats 24", "14/03/2024 9:05 CST"]
)
def test_what_may_be_something_else_stays_text(cell):
    assert typed(cell) == [cell]
