"""Dates and times, as people in different places write them.

A column has few shapes, such as `00/00/0000`. Each is matched once, to find where its digits stand.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddplot.errors import InputError
from oddplot.tables.column import Column
from oddplot.tables.grid import starts

Span = tuple[int, int]

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = f"(?:{_MONTHS.replace(' ', '|')})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAYS = (
    f"[0-9]{{4}}[-/.](?:[0-9]{{1,2}}|{_MONTH})[-/.][0-9]{{1,2}}",
    f"[0-9]{{1,2}}[-/][0-9]{{1,2}}[-/]{_YEAR}",
    # Stricter, so that a version such as 1.2.10 stays text.
    r"[0-9]{1,2}\. ?[0-9]{1,2}\. ?[0-9]{4}|[0-9]{2}\.[0-9]{2}\.[0-9]{2}",
    f"{_DAY}[-/. ]*{_MONTH}[-/., ]*{_YEAR}",
    f"{_MONTH}[-/. ]+{_DAY}[-/., ]+{_YEAR}",
)
_TIME = (
    "(?:(?:t|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9])(?:\.(?P<fraction>[0-9]{1,9})[0-9]*)?)? ?(?P<half>[ap]m)? ?"
    "(?:z|utc|gmt|(?P<sign>[+-])(?P<zone_hour>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?"
)
_DATE = re.compile(f"{_WEEKDAY}(?P<day>{'|'.join(_DAYS)}){_TIME}", re.IGNORECASE | re.ASCII)
_PART = re.compile(f"[0-9]+|{_MONTH}")
# Prose and identifiers have too many shapes for Python to match each.
_ROUGHLY = rf".*(?:0[-/.] ?00?[-/.] ?0|{_MONTHS.replace(' ', '|')}).*"
_ISO = re.compile("0000-[0-]{5}(?:[t ][0:.]+z?)?")
_NO_DATE = np.datetime64("NaT", "us")
_DAY_ZERO = np.datetime64("1899-12-30", "us")
_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
# Two-digit years run from 1969 to 2068, as in POSIX.
_FIRST_SHORT_YEAR = 69


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def read_dates(column: Column, order: str | None, notes: list[str]) -> np.ndarray | None:
    """None if the column is text; an InputError if it is mostly dates, but not wholly."""
    if column.characters.isdigit():
        return None
    shapes = column.shapes()
    if not column.mostly(shapes.matches(_ROUGHLY)[shapes.codes]):
        return None
    written = shapes.values.to_pylist()
    fits = [_DATE.fullmatch(shape) for shape in written]
    if not column.mostly(np.array(fits, bool)[shapes.codes]):
        return None
    orders = [order] if order else ["dmy", "mdy"]
    if not order and any(re.match(r"00-00-00\b", shape) for shape in written):
        orders.append("ymd")
    # Orders that agree about every shape are one reading, which goes by the first one's name.
    layouts: dict[tuple[_Layout, ...], str] = {}
    for each in orders:
        layouts.setdefault(tuple(_layout(fit, each) for fit in fits), each)
    digits = _Digits(column, shapes.codes)
    times = _times(digits, fits)
    readings = {each: _days(digits, layout) + times for layout, each in layouts.items()}
    valid = {each: ~np.isnat(dates) for each, dates in readings.items()}

    best = max(valid, key=lambda each: column.counts[valid[each]].sum())
    if not order and not column.mostly(valid[best]):
        return None
    if not valid[best].all():
        raise InputError(column.odd_ones_out(~valid[best], "dates"))
    for rival in valid:
        if valid[rival].all() and (differs := readings[rival] != readings[best]).any():
            raise InputError(
                f"{column.cite(differs)}, which could be {_ORDERS[best]} or {_ORDERS[rival]}; "
                f"set date_order={best} or date_order={rival}",
                "date_order",
            )
    if (unusual := np.array([not _ISO.fullmatch(shape) for shape in written])[shapes.codes]).any():
        at = unusual.argmax()
        moment = readings[best][at].item().isoformat(" ").removesuffix(" 00:00:00")
        zone = " UTC" * bool((fit := fits[shapes.codes[at]]) and fit["sign"])
        notes.append(column.read_as(unusual, moment + zone))
    return column.spread(readings[best], _NO_DATE)


def dates_if_days(name: str, numbers: np.ndarray, notes: list[str]) -> np.ndarray:
    """Dates that lost their format in a spreadsheet, and show as days since 1899: 1954 to 2064."""
    if not re.search(r"(?i)(?<![a-z])date$|^date(?![a-z])", name):
        return numbers
    known = numbers[~np.isnan(numbers)]
    if known.min() < 20_000 or known.max() > 60_000:
        return numbers
    dates: np.ndarray = _DAY_ZERO + (numbers * 86_400).round().astype("m8[s]")
    first = dates[~np.isnat(dates)][0].astype("M8[D]")
    notes.append(f"column {name!r}: read {known[0]:.15g} as a spreadsheet's date, {first}")
    return dates


@dataclass(frozen=True)
class _Digits:
    column: Column
    shapes: np.ndarray
    """Which shape each value has."""

    def number(self, spans: Sequence[Span]) -> np.ndarray:
        """What each value has in its shape's span; 0 where that is empty."""
        numbers = np.zeros(len(self.shapes), np.int64)
        if widest := max(stop - start for start, stop in spans):
            text = np.frombuffer(self.column.values.buffers()[2], np.uint8)
            start, stop = np.take(spans, self.shapes, 0).T + starts(self.column.values)[:-1]
            for power in range(widest):
                digit = text.take(at := stop - 1 - power, mode="clip") - np.int64(ord("0"))
                numbers += digit * (at >= start) * 10**power
        return numbers

    def each(self, per_shape: Sequence[int]) -> np.ndarray:
        return np.asarray(np.take(per_shape, self.shapes))


class _Layout(NamedTuple):
    year: Span = (0, 0)
    month: Span = (0, 0)
    day: Span = (0, 0)
    named_month: int = 0


def _layout(fit: re.Match[str] | None, order: str) -> _Layout:
    """A four-digit year in front, or a month's name, settles a date's order by itself."""
    if not fit:
        return _Layout()
    a, b, c = _PART.finditer(fit.string, *fit.span("day"))
    numeric = a[0].isdigit() and b[0].isdigit()
    if a[0] == "0000" or (numeric and order == "ymd" and c[0] != "0000"):
        year, month, day = a, b, c
    elif a[0].isalpha() or (numeric and order == "mdy"):
        month, day, year = a, b, c
    else:
        day, month, year = a, b, c
    if month[0].isdigit():
        return _Layout(year.span(), month.span(), day.span())
    return _Layout(year.span(), (0, 0), day.span(), _MONTHS.split().index(month[0][:3]) + 1)


def _days(digits: _Digits, layouts: Sequence[_Layout]) -> np.ndarray:
    years, months, days, named = zip(*layouts, strict=True)
    year, month = digits.number(years), digits.number(months) + digits.each(named)
    short = digits.each([stop - start < 4 for start, stop in years])
    year += short * np.where(year < _FIRST_SHORT_YEAR, 2000, 1900)
    start = ((year - 1970) * 12 + month - 1).astype("M8[M]")
    dates = start.astype("M8[D]") + (digits.number(days) - 1).astype("m8[D]")
    real = (month >= 1) & (month <= 12) & (dates.astype("M8[M]") == start)
    return np.where(real & (year > 1) & (year < 9999), dates, _NO_DATE)


def _times(digits: _Digits, fits: Sequence[re.Match[str] | None]) -> np.ndarray:
    """The time of day, in UTC where an offset is given."""
    hour, minute, second, fraction, zone_hour, zone_minute = (
        digits.number([fit.span(name) if fit else (0, 0) for fit in fits])
        for name in ("hour", "minute", "second", "fraction", "zone_hour", "zone_minute")
    )
    half, sign, places = (
        [(fit and fit[name]) or "" for fit in fits] for name in ("half", "sign", "fraction")
    )
    on_clock = np.where(digits.each([*map(bool, half)]), hour % 12, hour)
    on_clock += digits.each([12 * (each == "pm") for each in half])
    offset = digits.each([-1 if each == "-" else 1 for each in sign])
    minutes = 60 * on_clock + minute - offset * (60 * zone_hour + zone_minute)
    seconds = 60 * minutes + second + fraction / digits.each([10 ** len(p) for p in places])
    real = (hour < 24) & (minute < 60) & (second < 60)
    return np.asarray(np.where(real, (seconds * 1e6).round(), np.nan), "m8[us]")
