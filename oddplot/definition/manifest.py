"""A table with one row for each finished image, read as the entries that it stands for."""

import functools
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import batched
from pathlib import PureWindowsPath
from typing import Any

import pandas as pd

from oddplot.definition.experiment import MAX_LINEUPS
from oddplot.definition.places import Place
from oddplot.definition.references import table_at
from oddplot.errors import Fault, InputError, LimitError, within
from oddplot.panel_numbers import named_panels, panel_numbers
from oddplot.tables import find_column, limits, read_table

# The headers that set each field of a lineup: ours first, then those of published studies.
HEADERS = {
    "image": ("image", "pic_name", "file", "filename"),
    "data_panel": ("data_panel", "obs_plot_location"),
    "name": ("name", "lineup", "pic_id"),
    "data_key": ("data_key", "data_name"),
    "panels": ("panels",),
    "columns": ("columns",),
    "margins": ("margins",),
    "rectangles": ("rectangles",),
    "size": ("size",),
    "role": ("role",),
    "question": ("question",),
    "evaluations_per_lineup": ("evaluations_per_lineup",),
}
_EMPTY = ("", "NA")
_NAMED_LIKE_AN_ANSWER = re.compile(r"answer|target|location|pos|panel|correct", re.IGNORECASE)


@dataclass
class Entry:
    """A lineup as it was written, in a definition file or in a manifest's row."""

    label: str
    fields: Any
    headers: Mapping[str, str] | None = None
    """For a row: the column that each field came from."""
    faults: list[Fault] = field(default_factory=list)

    def locate(self, fault: Fault) -> Fault:
        if self.headers is None:
            return Fault(f"{self.label}.{fault.field}".removesuffix("."), fault.message)
        name = re.sub(r"\[\d+\]$", "", fault.field).removeprefix("factors.")
        return Fault(
            f"{self.label}, {self.headers.get(name, name)}".removesuffix(", "), fault.message
        )


def read_manifest(entry: Mapping[str, Any], folder: Place, notes: list[str]) -> list[Entry]:
    """The entry's other fields hold for each row that does not set them."""
    shared = dict(entry)
    ignore = shared.pop("ignore", [])
    ignored = [str(name) for name in (ignore if isinstance(ignore, list) else [ignore])]
    with within("manifest"):
        place, options = table_at(shared.pop("manifest"), shared, folder)
        # A size that is a factor stays a number.
        known = [header for name in HEADERS if name != "size" for header in HEADERS[name]]
        table = read_table(place.read(limits.MAX_BYTES), options, as_text=known + ignored)
    frame = _without(table.frame, ignored)
    with within("manifest"):
        headers = _find_headers(frame)
        if len(frame) > MAX_LINEUPS:
            raise LimitError(f"a study holds {MAX_LINEUPS:,} lineups at most")
    if not isinstance(shared_factors := shared.pop("factors", {}), dict):
        raise InputError("should be an object with named fields", "factors")

    remarks = list(table.summary.notes)
    if find_column(frame.columns, "obs_plot_location") == headers["data_panel"]:
        frame = _in_our_terms(frame, headers["data_panel"], remarks)
        headers = _find_headers(frame)
    if design := find_column(frame.columns, "design"):
        # The analysis knows this one factor by its name.
        frame = frame.rename(columns={design: "design"})
    revealing = _revealing(frame, headers)
    factors = [name for name in frame.columns if name not in (*headers.values(), *revealing)]
    remarks += [f"column {name!r} tells the data panel, so it is no factor" for name in revealing]
    notes += [f"{place.name}: {remark}" for remark in remarks]

    pictures = _Pictures(place.parent)
    entries = []
    for line, cells in zip(frame.index, frame.to_dict("records"), strict=True):
        labels = {name: _label(cells[name]) for name in factors if pd.notna(cells[name])}
        row = Entry(f"{place.name} row {line}", {"factors": shared_factors | labels}, headers)
        given = {name: _text(cells[header]) for name, header in headers.items()}
        row.fields |= shared | {
            name: _value(name, text) for name, text in given.items() if text not in _EMPTY
        }
        row.fields["data_panel"] = [] if given["data_panel"] in _EMPTY else given["data_panel"]
        row.fields["image"] = None
        row.fields.setdefault("name", PureWindowsPath(given["image"]).stem or f"row {line}")
        if "role" in row.fields:
            row.fields["role"] = str(row.fields["role"]).lower()
        try:
            row.fields["image"] = pictures.find(given["image"])
        except InputError as error:
            row.faults.append(Fault("image", str(error)))
        entries.append(row)
    return entries


def _without(frame: pd.DataFrame, ignored: list[str]) -> pd.DataFrame:
    for name in ignored:
        if (column := find_column(frame.columns, name)) is None:
            raise InputError(f"the manifest has no column {name!r}", "ignore")
        frame = frame.drop(columns=column)
    return frame


def _find_headers(frame: pd.DataFrame) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, headers in HEADERS.items():
        columns = [column for header in headers if (column := find_column(frame.columns, header))]
        if columns:
            found[name] = columns[0]
        elif name in ("image", "data_panel"):
            raise InputError(
                f"needs a column called {headers[0]} or {headers[1]};"
                f" it has {', '.join(frame.columns[:30])}"
            )
    if not found.keys() & {"margins", "rectangles"}:
        # With nothing to measure, it is the size of something else, such as the sample.
        found.pop("size", None)
    return found


def _value(name: str, text: str) -> object:
    """Lengths are written with any brackets or none. What is no number is refused later."""
    if name not in ("margins", "rectangles", "size"):
        return text
    numbers = re.findall(r"[^\s,;()\[\]]+", text.removeprefix("c("))
    return list(batched(numbers, 4, strict=False)) if name == "rectangles" else numbers


def _in_our_terms(frame: pd.DataFrame, location: str, remarks: list[str]) -> pd.DataFrame:
    """Published studies write 0 for no data panel, and `trial` = 1 for a practice lineup."""
    if (without_data := frame[location].isin(["0", "0.0"])).any():
        frame = frame.assign(**{location: frame[location].mask(without_data)})
        remarks.append(f"{location} 0 is read as a Rorschach lineup; panels count from 1")
    if (trial := find_column(frame.columns, "trial")) and not find_column(frame.columns, "role"):
        flags = frame[trial].map(_text).str.upper().replace({"TRUE": "1", "FALSE": "0"})
        if set(flags) == {"0", "1"}:
            frame = frame.assign(role=flags.map({"1": "practice"}))
            remarks.append(f"{trial} 1 is read as a practice lineup; a role column overrides this")
    return frame


def _revealing(frame: pd.DataFrame, headers: Mapping[str, str]) -> list[str]:
    """Columns that repeat the answer, which as factors would spoil a blind look at the lineups."""
    answers = [set(_panels(_text(cell))) for cell in frame[headers["data_panel"]]]
    revealing = []
    for name in frame.columns.difference(list(headers.values()), sort=False):
        cells = [_panels(_text(cell)) for cell in frame[name]]
        pairs = [(set(cell), data) for cell, data in zip(cells, answers, strict=True) if data]
        told = [frozenset(cell) for cell, _ in pairs if cell]
        # In a few rows, a replicate's number can equal the data panel's by chance.
        beyond_chance = len(set(told)) >= 3 or _NAMED_LIKE_AN_ANSWER.search(name)
        if told and beyond_chance and all(cell <= data for cell, data in pairs):
            revealing.append(name)
    return revealing


def _label(cell: Any) -> Any:
    if isinstance(cell, pd.Timestamp):
        return cell.isoformat().removesuffix("T00:00:00")
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    return " ".join(str(cell).split())


def _text(cell: Any) -> str:
    return "" if pd.isna(cell) else str(_label(cell))


def _panels(text: str) -> Sequence[int | str]:
    try:
        return [] if text in _EMPTY else list(named_panels(text).values()) or panel_numbers(text)
    except ValueError:
        return [text]


class _Pictures:
    """The files in a manifest's folder."""

    def __init__(self, folder: Place) -> None:
        self._folder = folder

    def find(self, written: str) -> Place:
        """Published manifests keep the paths of their authors' computers, so the name may do."""
        if written in _EMPTY:
            raise InputError("is empty; name the lineup's picture")
        place = self._folder.find(written)
        if not self._folder.holds(place):
            raise InputError(f"{written!r} is outside the manifest's folder; move it in")
        if place.is_file:
            return place
        path = PureWindowsPath(written.casefold())
        # A file in a folder of another name may well be another condition's picture.
        matches = [
            file
            for file, parts in self._by_name[path.name]
            if all(a == b for a, b in zip(parts[::-1], path.parts[::-1], strict=False))
        ]
        if len(matches) > 1:
            raise InputError(f"{len(matches)} files are called {written!r}; write its folder too")
        if not matches:
            raise InputError(f"there is no file {written!r} in the manifest's folder")
        return matches[0]

    @functools.cached_property
    def _by_name(self) -> Mapping[str, list[tuple[Place, tuple[str, ...]]]]:
        found = defaultdict(list)
        root = self._folder.find(".").path
        for file in self._folder.files():
            parts = tuple(part.casefold() for part in file.path.relative_to(root).parts)
            found[parts[-1]].append((file, parts))
        return found
