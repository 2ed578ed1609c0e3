"""Numbers, as people in different places write them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.errors import InputError
from oddplot.read_options import Separator
from oddplot.tables.column import Column
from oddplot.tables.dates import dates_if_days
from oddplot.tables.summary import quoted

Mark = Literal["point", "comma"]


def _grammar(decimal: str, thousands: str) -> str:
    grouped = (
        f"[1-9][0-9]{{0,2}}(?:(?:{thousands}[0-9]{{3}})+|(?:[ '’][0-9]{{3}})+)"
        f"|[1-9][0-9]?(?:{thousands}[0-9]{{2}})+{thousands}[0-9]{{3}}"  # as in India: 12,34,567
    )
    digits = f"(?:[0-9]+|{grouped})(?:{decimal}[0-9]*)?|{decimal}[0-9]+"
    return f"[+-]?(?:{digits})(?:[eE][+-]?[0-9]+)?"


_GRAMMARS: dict[Mark, str] = {"point": _grammar(r"\.", ","), "comma": _grammar(",", r"\.")}
_EITHER = re.compile("|".join(_GRAMMARS.values()))
# Unicode's classes of letters and digits would take milliseconds to compile.
_ROUGHLY = "[^A-Za-z]+(?:[eE][^A-Za-z]+)?(?:[^!-~][A-Za-z]{1,4})?"
_INFINITY = "(?i:[+-]?inf(?:inity)?)"
# Zeros in front, or more digits than a double keeps.
_IDENTIFIER = "0[0-9]+|[0-9]{17,}|9[0-9]{15}"
_ENOUGH_TO_TELL = 10
_LIST = "[0-9]+(?:[;, ]+[0-9]+)*"


def is_number(cell: str) -> bool:
    return bool(_EITHER.fullmatch(cell))


@dataclass(frozen=True)
class Numbers:
    """A column of numbers, and the decimal marks with which all of it can be read."""

    column: Column
    marks: tuple[Mark, ...]

    @property
    def in_doubt(self) -> bool:
        """Whether all its marks stand as in 1.234, where they could be of either kind."""
        return len(self.marks) > 1 and self.column.has_any(".,")

    @property
    def marked(self) -> np.ndarray:
        return self.column.matches(".*[.,].*")

    @property
    def shows_thousands(self) -> bool:
        """A program that writes the fraction 7.560 would write 214.000, and not 214."""
        padded, bare = self.column.matches(".*[.,]..0"), self.column.matches("-?[0-9]{3}")
        return bool(padded.any() and bare.any() and self.marked.sum() >= _ENOUGH_TO_TELL)

    def read(self, mark: Mark, notes: list[str]) -> np.ndarray:
        column = self.column
        digits = column.values
        if column.has_any(thousands := ", '’" if mark == "point" else ". '’"):
            digits = pc.replace_substring_regex(digits, f"[{thousands}]", "")
        if mark == "comma":
            digits = pc.replace_substring(digits, ",", ".")
        values = digits.cast(pa.float64()).to_numpy()
        if (infinite := np.isinf(values)).any():
            raise InputError(column.odd_ones_out(infinite, "finite numbers"))
        if column.has_any(unusual := thousands + ",eE+" * (mark == "comma")):
            odd = column.matches(f".*[{unusual}].*")
            notes.append(column.read_as(odd, f"{values[odd.argmax()]:.15g}"))
        return dates_if_days(column.name, column.spread(values, np.nan), notes)


def find_numbers(column: Column, mark: Mark | None, notes: list[str]) -> Numbers | None:
    """None if the column is text; an InputError if it is mostly numbers, but not wholly."""
    fits = _fits(column)
    tidy, remarks = column, list[str]()
    if not any(mask.all() for mask in fits.values()):
        if not column.mostly(column.matches(f"{_ROUGHLY}|{_INFINITY}")):
            return None
        tidy = _tidied(column, remarks)
        fits = _fits(tidy)
        if not tidy.mostly(fits["point"] | fits["comma"] | tidy.matches(_INFINITY)):
            return None

    if (fits["point"] == fits["comma"]).all() and (codes := tidy.matches(_IDENTIFIER)).any():
        notes.append(f"{column.cite(codes)}, which a number would not keep, so the column is text")
        return None
    allowed = [mark] if mark else list(fits)
    if marks := tuple(mark for mark in allowed if fits[mark].all()):
        notes += remarks
        return Numbers(tidy, marks)
    if tidy.matches(_LIST).all():
        return None
    likeliest = max(allowed, key=lambda mark: tidy.counts[fits[mark]].sum())
    kind = "numbers"
    if (fits["point"] | fits["comma"])[fits[likeliest].argmin()]:
        kind = f"numbers with a decimal {likeliest}"
    raise InputError(column.odd_ones_out(~fits[likeliest], kind))


def _fits(column: Column) -> dict[Mark, np.ndarray]:
    point = column.matches(_GRAMMARS["point"])
    comma = column.matches(_GRAMMARS["comma"]) if column.has_any(".,") else point
    return {"point": point, "comma": comma}


def _tidied(column: Column, notes: list[str]) -> Column:
    """With ordinary digits, spaces and minus signs, and without a unit that every cell has."""
    values = column.values
    if not column.characters.isascii():
        values = pa.array([unicodedata.normalize("NFKC", value) for value in values.to_pylist()])
        values = pc.replace_substring_regex(values, "[−–]", "-")
    # Letters are a unit only where the header agrees: 5 mg and 10 mg may well be labels.
    named = re.findall(r"(?<=[\s_(\[.])[A-Za-z]{1,4}(?=[)\]]?$)", column.name)
    for unit in ("%", "$", "€", "£", "¥", *(f" {letters}" for letters in named)):
        if pc.all(pc.match_substring(values, unit, ignore_case=True)).as_py():
            values = pc.replace_substring_regex(values, rf"(?i) ?\Q{unit}\E ?", "")
            notes.append(f"column {column.name!r}: left out the unit {unit.strip()!r}")
    signed = pc.replace_substring_regex(values, r"^\(([0-9][^()]*)\)$|^([0-9][^-]*)-$", r"-\1\2")
    # Where every cell is like (1) or 1-, they are labels and not an accountant's negatives.
    if (changed := np.asarray(pc.not_equal(signed, values))).any() and not changed.all():
        notes.append(f"column {column.name!r}: read {quoted(column.first(changed))} as negative")
        values = signed
    return replace(column, values=values)


def check_not_lists(numbers: Numbers, shown: set[Mark], separator: Separator | None) -> None:
    """A survey writes two ticked boxes as 3,10. Any two of three signs put such cells in doubt."""
    column = numbers.column
    if numbers.marks != ("comma",) or not column.matches("[1-9][0-9]?(?:,[1-9][0-9]?)?").all():
        return
    would_merge = column.among([f"{value}0" for value in column.values.to_pylist() if "," in value])
    if bool(would_merge.any()) + ("point" in shown) + (separator in ("comma", None)) >= 2:
        raise InputError(
            f"{column.cite(numbers.marked)}, which could be a list or a number; set "
            f"text_columns={column.name!r} for lists, or decimal=comma for numbers"
        )


def settle_mark(
    doubtful: Sequence[Numbers], shown: set[Mark], separator: Separator | None, notes: list[str]
) -> Mark:
    """The decimal mark of columns like 1.234, given the marks that other columns have shown."""
    column, marked = doubtful[0].column, doubtful[0].marked
    example = column.first(marked)
    written: set[Mark] = {
        "comma" if "," in each.column.first(each.marked) else "point" for each in doubtful
    }
    # Beside 214, 12.669 is likelier to be thousands than it is beside 3.142.
    grouped = any(each.column.matches("-?[0-9]{3}").any() for each in doubtful)
    usual: Mark = "comma" if separator == "semicolon" else "point"

    if len(shown) == 1 and (separator != "comma" or "point" in shown or "point" not in written):
        return next(iter(shown))
    if not shown and separator == "comma" and (written == {"point"} or grouped):
        return "point"
    if not shown and len(written) == 1 and any(each.shows_thousands for each in doubtful):
        return "comma" if "point" in written else "point"
    if not shown and written == {usual} and not grouped:
        notes.append(f"took the {usual} in {quoted(example)} for a decimal mark")
        return usual
    fraction, whole = example.replace(",", "."), re.sub("[.,]", "", example)
    own, other = ("comma", "point") if "," in example else ("point", "comma")
    raise InputError(
        f"{column.cite(marked)}, where the {own} could mark decimals or thousands; "
        f"set decimal={own} for {fraction}, or decimal={other} for {whole}",
        "decimal",
    )
