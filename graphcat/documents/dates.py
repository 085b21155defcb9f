"""Dates and times as people and programs write them."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone

_LONGEST = 80  # characters
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_CLOCK = re.compile(
    r"(?:,? at |,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
    r"(?P<zone> ?(?:z|utc|gmt))?(?: ?(?P<sign>[-+])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?"
    r"(?: \(.*\))?(?= |$)"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d)"
_UNMISTAKABLE = (
    re.compile(r"(?P<year>[12]\d{3})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)"),
    re.compile(r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]"),
    re.compile(r"(?P<year>\d{4})[-/ ](?P<month>[a-z]+)[-/ ](?P<day>\d\d?)"),
    re.compile(r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})"),
    re.compile(rf"{_DAY}\.?[-/ ](?:of )?(?P<month>[a-z]+)\.?,?[-/ ]{_YEAR}"),
    re.compile(rf"(?P<month>[a-z]+)\.?[-/ ]{_DAY},?[-/ ]{_YEAR}"),
)
_EITHER_ORDER = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2{_YEAR}")


def _iso_date(cell: str) -> date:
    if len(cell) == 10:
        return date.fromisoformat(cell)
    moment = datetime.fromisoformat(cell)
    return moment.astimezone(UTC) if moment.tzinfo else moment


def read_date(cell: str, *, day_first: bool) -> date:
    """Raises ValueError for anything else. A time with a zone is given in UTC."""
    if len(cell) > _LONGEST or not re.search(r"\d\d", cell):
        raise ValueError(cell)
    if re.match(r"\d{4}-\d\d-\d\d(?:$|T)", cell):
        return _iso_date(cell)
    text = _WEEKDAY.sub("", " ".join(cell.lower().split()))
    if not (clock := _CLOCK.search(text)):
        return _day(text, day_first, timed=False)
    day = _day(text[: clock.start()] + text[clock.end() :], day_first, timed=True)
    moment = datetime.combine(day, _time(clock))
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _day(text: str, day_first: bool, *, timed: bool) -> date:
    if found := next(filter(None, (form.fullmatch(text) for form in _UNMISTAKABLE)), None):
        day, month = found["day"], found["month"]
    elif found := _EITHER_ORDER.fullmatch(text):
        # With no time beside them, 1.2.10 and 10-12-24 are as likely to be codes.
        if len(found["year"]) == 2 and found[2] != "/" and not timed:
            raise ValueError(text)
        day, month = found.group(1, 3) if day_first or found[2] == "." else found.group(3, 1)
    else:
        raise ValueError(text)
    year = int(found["year"])
    if len(found["year"]) == 2:
        year += 2000 if year < 69 else 1900  # as POSIX reads it
    return date(year, _MONTHS.get(month) or int(month), int(day))


def _time(clock: re.Match[str]) -> time:
    hour, zone = int(clock["hour"]), UTC if clock["zone"] else None
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(clock[0])
        hour = hour % 12 + 12 * (clock["half"] == "p")
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        zone = timezone(offset if clock["sign"] == "+" else -offset)
    microseconds = int((clock["part"] or "").ljust(6, "0")[:6])
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), microseconds, zone)
