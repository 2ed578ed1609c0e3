"""Text, and labels that were meant to be one but were typed in two ways."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oddplot.errors import InputError, first_few
from oddplot.tables.column import Column, as_mask
from oddplot.tables.summary import quoted

# With more distinct values than this and than half its cells, a column is prose or identifiers.
_FEW_LABELS = 20


def normal_text(text: str) -> str:
    """One spelling of what looks the same: accents, no-break spaces and line ends."""
    return re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text)).replace("\xa0", " ")


def normalised(column: Column) -> Column:
    if column.characters.isascii() and not column.has_any("\r"):
        return column
    unusual = as_mask(pc.match_substring_regex(column.values, r"[^\n -~]"))
    normal = pa.array(map(normal_text, column.values.filter(unusual).to_pylist()), pa.string())
    return column.respelled(pc.replace_with_mask(column.values, pa.array(unusual), normal))


def without_point(column: Column, notes: list[str]) -> Column:
    """Numbered labels that passed through a float: 116.0 and 1.16E+02 are both 116."""
    if not column.has_any(".+"):
        return column
    floating = column.matches(r"[0-9]{1,9}\.0|[0-9](?:\.[0-9]+)?[eE]\+0[0-9]")
    if not floating.any() or not (floating | column.matches("0|[1-9][0-9]{0,8}")).all():
        return column
    whole = column.values.cast(pa.float64()).cast(pa.string())
    notes.append(column.read_as(floating, whole[int(floating.argmax())]))
    return column.respelled(whole)


def read_labels(column: Column, similar: str | None, notes: list[str]) -> Column:
    """Settle labels that differ only in case, width, spacing or a final full stop."""
    if column.matches("(?i:true|false)").all():
        return column.respelled(pc.utf8_upper(column.values))
    distinct, cells = len(column.values), column.counts.sum()
    are_labels = distinct < cells and distinct <= max(_FEW_LABELS, cells / 2)
    if similar == "keep" or not (similar or are_labels):
        return column

    # Single words of ASCII, such as identifiers, can differ only in case.
    plain = column.matches(r"[!-~]*[!-\-/-~]").all()
    if plain and len(pc.unique(pc.ascii_lower(column.values))) == distinct:
        return column

    labels = column.values.to_pylist()
    groups = defaultdict(list)
    for place, label in enumerate(labels):
        words = unicodedata.normalize("NFKC", label).casefold().replace("’", "'").split()
        groups[" ".join(words).removesuffix(".")].append(place)
    if len(groups) == distinct:
        return column
    changes = []
    for places in (places for places in groups.values() if len(places) > 1):
        usual, *others = sorted(places, key=lambda place: -column.counts[place])
        if not similar:
            raise InputError(
                f"{column.cite(np.arange(distinct) == others[0])}, which differs from "
                f"{quoted(labels[usual])} only in case, spacing or a full stop; correct it, or "
                "set similar_labels=merge to make them one, or similar_labels=keep",
                "similar_labels",
            )
        for place in others:
            changes.append(f"{quoted(labels[place])} as {quoted(labels[usual])}")
            labels[place] = labels[usual]
    notes.append(f"column {column.name!r}: read {first_few(changes)}")
    return column.respelled(pa.array(labels, pa.string()))
