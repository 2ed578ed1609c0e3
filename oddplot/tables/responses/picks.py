"""The cells of `choice` and `data_panel` as panel numbers."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from oddplot.errors import InputError
from oddplot.panel_numbers import panel_numbers
from oddplot.read_options import ResponseOptions
from oddplot.tables.column import distinct
from oddplot.tables.column_types import MISSING_VALUE
from oddplot.tables.responses.rows import refuse_rows
from oddplot.tables.summary import quoted

YES = r"(?i:1(?:\.0+)?|true|t|yes|y|on|checked|selected|correct|right|hit)"
NO = r"(?i:0(?:\.0+)?|false|f|no|n|off|unchecked|not selected|incorrect|wrong|miss)"

_NO_PICK = {"", "character(0)", "integer(0)", *(marker.casefold() for marker in MISSING_VALUE)}
_QUOTES_AND_BRACKETS = r"""^c\(|^list\((?=\))|["'\[\]()]"""
_LABEL = r"([^0-9,;|]*)[0-9]+((?:[._-][a-z]+)?)"


def read_picks(
    frame: pd.DataFrame, name: str, options: ResponseOptions, comma_signs: int, notes: list[str]
) -> np.ndarray:
    """Sorted tuples. `comma_signs` counts the signs that the file's decimal mark is a comma."""
    codes, cells = distinct(frame[name])

    def refuse(bad: np.ndarray, why: Callable[[pd.Series], str]) -> None:
        refuse_rows(frame, bad, lambda row: f"has {quoted(row[name])} for {name}, {why(row)}")

    texts = ["" if cell.casefold() in _NO_PICK else cell for cell in cells]
    texts = [re.sub(_QUOTES_AND_BRACKETS, "", text).replace("|", ";") for text in texts]
    texts = _without_label(texts, name, notes)
    if options.from_zero in (name, "both"):
        texts = [re.sub(r"(?<![.0-9])[0-9]{1,9}", lambda n: str(int(n[0]) + 1), t) for t in texts]
    elif options.lost_zeros != "none" and "panels" in frame:
        texts = _with_zeros(frame, name, texts, codes, options, comma_signs, notes)

    picked: list[tuple[int, ...]] = []
    faults: dict[str, str] = {}
    for cell, text in zip(cells, texts, strict=True):
        try:
            picked.append(tuple(sorted(panel_numbers(text))))
        except ValueError as error:
            remedy = f"missing={name}={cell:.60} if it means none"
            remedy += f", or from_zero={name} if it is the first" * ("panel 0" in str(error))
            faults[cell] = f"which {error}" + f" (set {remedy})" * (
                not re.search("[1-9]", cell) or cell[0] == "-"
            )
    if faults:
        refuse(frame[name].isin(faults).to_numpy(), lambda row: faults[row[name]])
    if "panels" in frame:
        highest = np.array([max(picks, default=0) for picks in picked], int)
        beyond = highest[codes] > frame["panels"].to_numpy()
        refuse(beyond, lambda row: f"but the lineup has {row.panels} panels")
    tuples: np.ndarray = np.fromiter(picked, object, len(picked))[codes]
    return tuples


def _without_label(texts: list[str], name: str, notes: list[str]) -> list[str]:
    """`Plot 7` or `7.png`, where every number has the same words around it."""
    found = [re.findall(_LABEL, text.casefold()) for text in texts]
    labels = {(before.strip(), after) for cell in found for before, after in cell}
    if len(labels) != 1 or not re.search(r"[^\W_]|#", "".join(label := labels.pop())):
        return texts
    before, after = map(re.escape, label)
    bare = [re.sub(rf"{before}\s*([0-9]+){after}", r" \1", text.casefold()) for text in texts]
    at = next(at for at, cell in enumerate(found) if cell)
    notes.append(
        f"column {name!r}: read {quoted(texts[at])} as {bare[at].strip()}, and the others likewise"
    )
    return bare


def _with_zeros(
    frame: pd.DataFrame,
    name: str,
    texts: list[str],
    codes: np.ndarray,
    options: ResponseOptions,
    comma_signs: int,
    notes: list[str],
) -> list[str]:
    """A spreadsheet with decimal commas saves the picks 3,10 as 3,1.

    Then no pair ends in 0, and only pairs that could have are out of order. Picks in the order of
    clicking are out of order elsewhere too, so there only a lost data panel raises the question.
    """
    lists = [
        [int(n) for n in t.split(",")] if re.fullmatch(r"\d{1,4}(,\d{1,4})+", t) else []
        for t in texts
    ]
    panels = frame["panels"].to_numpy().max(initial=0)
    cut = np.array([len(p) == 2 and p[0] >= p[1] and 0 < 10 * p[1] <= panels for p in lists], bool)
    if not (rows := cut[codes]).any():
        return texts
    first = texts[cut.argmax()]
    finding = f"row {frame.index[rows.argmax()]} has {first!r} for {name}"
    if options.lost_zeros:
        notes.append(f"{finding}; read it as {first}0, and the others likewise")
        return [text + "0" * int(lost) for text, lost in zip(texts, cut, strict=True)]
    if any(len(picks) == 2 and picks[1] % 10 == 0 for picks in lists):
        return texts
    if any(picks != sorted(picks) and not lost for picks, lost in zip(lists, cut, strict=True)):
        data = frame.reindex(columns=["data_panel"])["data_panel"][rows]
        lost_data = [d == (10 * lists[code][1],) for d, code in zip(data, codes[rows], strict=True)]
        suspects = sum(lost_data) if comma_signs else 0
    else:
        suspects = rows.sum()
    doubt = f"{finding}, which a spreadsheet with decimal commas makes of {first}0"
    if suspects + comma_signs >= 3 and suspects:
        raise InputError(
            f"{doubt}; use the file as it was first exported, or set lost_zeros=restore if picks "
            "are listed in rising order, or lost_zeros=none if the cell is right",
            "lost_zeros",
        )
    notes += [f"{doubt}; it was read as written"] * bool(comma_signs)
    return texts
