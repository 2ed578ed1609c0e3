"""A definition file, folder or archive, read and checked together with every file that it names."""

import functools
import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image
from pydantic import BaseModel

from oddplot import pictures
from oddplot.definition.design import Design, Member, plan_design
from oddplot.definition.documents import MAX_DEFINITION_BYTES, read_document
from oddplot.definition.experiment import (
    MAX_LINEUPS,
    CheckedLineup,
    Definition,
    SingleLineup,
    check_lineups,
)
from oddplot.definition.manifest import Entry, read_manifest
from oddplot.definition.places import Place
from oddplot.definition.references import MAX_TABLE_BYTES, FileInputs, map_datasets, table_at
from oddplot.errors import Fault, InputError, LimitError, within
from oddplot.lineups.base import LineupSpec
from oddplot.spec import parse
from oddplot.stats.lineup import Role
from oddplot.tables import find_column, read_table

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")

Progress = Callable[[Sequence[str]], Iterable[str]]
"""Hands back the references of the pictures, and may show how far it has come."""
Keep = Callable[[str, bytes, list[str]], object]
"""Takes a picture's reference, its cleaned PNG and the notes on it."""


class DefinitionSummary(BaseModel):
    lineups: dict[Role, int]
    """How many have each role."""
    observers_needed: int
    notes: list[str]


@dataclass(frozen=True)
class DefinitionFile:
    definition: Definition
    """Its references are those of `inputs`."""
    inputs: FileInputs
    lineups: list[CheckedLineup]
    design: Design
    notes: list[str]
    """What was left out in reading."""

    @property
    def summary(self) -> DefinitionSummary:
        return DefinitionSummary(
            lineups=Counter(lineup.spec.role for lineup in self.lineups),
            observers_needed=self.design.observers_needed,
            notes=self.notes,
        )

    def with_ids(self, dataset_ids: Mapping[str, str]) -> dict[str, Any]:
        """The definition as the API takes it. A picture's reference is its id already."""
        document = self.definition.model_dump(mode="json", exclude_unset=True)
        document["lineups"] = map_datasets(
            document["lineups"], lambda node, _: node.update(dataset=dataset_ids[node["dataset"]])
        )
        return document


def fingerprint(document: Mapping[str, Any]) -> str:
    """An idempotency key under which the same files make one experiment, however often sent."""
    return hashlib.sha256(json.dumps(document).encode()).hexdigest()


def load(path: Path, progress: Progress = iter) -> DefinitionFile:
    """Read a definition file, a manifest, or a folder or zip archive that holds either."""
    place = Place.on_disk(path)
    if place.suffix == ".zip" and place.is_file:
        place = place.as_archive()
    elif not path.is_dir() and not place.is_file:
        raise InputError(f"there is no file or folder {path}")
    return load_place(place, progress=progress)


def load_place(
    place: Place, *, progress: Progress = iter, keep: Keep | None = None
) -> DefinitionFile:
    """Raises one InputError that lists every bad entry, row and file."""
    document, folder = _document_at(place)
    notes: list[str] = []
    faults: list[Fault] = []
    entries = _entries(document.pop("lineups", None), folder, notes, faults)
    inputs = FileInputs()
    specs = [_parse_entry(entry, inputs, folder) for entry in entries]
    notes += [
        f"{f.name}: {note}"
        for f in inputs.tables.values()
        for note in getattr(f.table.summary, "notes", [])
    ]
    examined = _Examined(inputs, progress, keep, notes)
    parsed = [(entry, spec) for entry, spec in zip(entries, specs, strict=True) if spec]
    checked = _check_entries(parsed, examined)

    if isinstance(document.get("allocation"), str | Mapping):
        try:
            with within("allocation"):
                document["allocation"] = _read_allocation(document.pop("allocation"), folder)
        except InputError as error:
            faults += error.faults
    try:
        definition = parse(Definition, {**document, "lineups": [spec for _, spec in parsed]})
    except InputError as error:
        faults += [fault for fault in error.faults if fault.field != "lineups"]
    faults += [entry.locate(fault) for entry in entries for fault in entry.faults]
    if faults:
        raise InputError.listing(faults)

    members = [Member.of(lineup) for lineup in checked]
    design = plan_design(definition.study, members, definition.allocation)
    return DefinitionFile(definition, inputs, checked, design, notes)


def _document_at(place: Place) -> tuple[dict[str, Any], Place]:
    """The definition, and the folder that its paths start from."""
    if place.is_file and place.suffix in _TABLE_SUFFIXES:
        return {"lineups": [{"manifest": place}]}, place.parent
    if place.is_file:
        with within(place.name):
            document = read_document(place.read(MAX_DEFINITION_BYTES))
            if not isinstance(document, dict):
                raise InputError("should hold named fields, such as `title:` and `lineups:`")
        return document, place.parent

    children = place.children()
    # Zipping a folder puts that folder at the top of the archive.
    if len(children) == 1 and children[0].children() and place.holds(place.find(children[0].name)):
        return _document_at(children[0])
    files = [child for child in children if child.is_file]
    definition = _only(files, "study", (".yaml", ".yml"))
    document = _document_at(definition)[0] if definition else {}
    if "lineups" not in document:
        manifest = _only(files, "manifest", _TABLE_SUFFIXES)
        if manifest is None:
            raise InputError("the folder needs a manifest.csv at its top, or lineups in study.yaml")
        document["lineups"] = [{"manifest": manifest}]
    return document, place


def _only(files: Sequence[Place], stem: str, suffixes: Sequence[str]) -> Place | None:
    """The file with that stem, or else the one file of its kind."""
    named = [
        file
        for file in files
        if file.path.stem.lower() == stem and file.suffix in (*suffixes, ".json")
    ]
    found = named or [file for file in files if file.suffix in suffixes]
    if len(found) > 1:
        names = ", ".join(file.name for file in found[:10])
        raise InputError(f"the folder has {names}; call one, and only one, {stem}{suffixes[0]}")
    return found[0] if found else None


def _entries(written: Any, folder: Place, notes: list[str], faults: list[Fault]) -> list[Entry]:
    if not isinstance(written, list) or not written:
        faults.append(Fault("lineups", "required: a list with an entry for each lineup"))
        return []
    entries = []
    for index, fields in enumerate(written):
        entry = Entry(f"lineups[{index}]", fields)
        if isinstance(fields, dict) and "manifest" in fields:
            try:
                entries += read_manifest(fields, folder, notes)
            except InputError as error:
                unwritten = isinstance(fields["manifest"], Place)
                faults += error.faults if unwritten else map(entry.locate, error.faults)
        else:
            entries.append(entry)
        if len(entries) > MAX_LINEUPS:
            raise LimitError(f"an experiment holds {MAX_LINEUPS:,} lineups at most", "lineups")
    return entries


def _parse_entry(entry: Entry, inputs: FileInputs, folder: Place) -> LineupSpec | None:
    fields, faults = inputs.resolve(entry.fields, folder)
    known = {fault.field for fault in entry.faults}
    entry.faults += [fault for fault in faults if fault.field not in known]
    try:
        spec = parse(SingleLineup, {"lineup": fields}).lineup
    except InputError as error:
        entry.faults += [Fault(re.sub(r"^lineup\.?", "", at), text) for at, text in error.faults]
        return None
    return None if entry.faults else spec


class _Examined:
    """The inputs, with every picture decoded once, on all cores.

    Checks need only a picture's size, so they get a blank one: encoding is what takes time.
    """

    def __init__(
        self, inputs: FileInputs, progress: Progress, keep: Keep | None, notes: list[str]
    ) -> None:
        self._inputs = inputs
        self._sizes: dict[str, tuple[int, int]] = {}
        self._faults: dict[str, str] = {}

        def examine(reference: str) -> tuple[tuple[int, int], bytes, list[str]]:
            image, remarks = pictures.decode(inputs.picture_file(reference))
            return image.size, pictures.encode(image) if keep else b"", remarks

        pool = ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8))
        try:
            pending = {reference: pool.submit(examine, reference) for reference in inputs.pictures}
            for reference in progress(list(pending)):
                name = inputs.pictures[reference].name
                try:
                    self._sizes[reference], png, remarks = pending.pop(reference).result()
                except InputError as error:
                    self._faults[reference] = f"{name} {error}"
                    continue
                notes += [f"{name}: {remark}" for remark in remarks]
                if keep:
                    keep(reference, png, remarks)
        finally:
            pool.shutdown(cancel_futures=True)

    def table(self, reference: str) -> pd.DataFrame:
        return self._inputs.table(reference)

    def picture(self, reference: str) -> bytes:
        if reference in self._faults:
            raise InputError(self._faults[reference])
        return _blank(self._sizes[reference])


@functools.lru_cache(maxsize=16)
def _blank(size: tuple[int, int]) -> bytes:
    return pictures.encode(Image.new("1", size))


def _check_entries(
    parsed: Sequence[tuple[Entry, LineupSpec]], inputs: _Examined
) -> list[CheckedLineup]:
    try:
        return check_lineups([spec for _, spec in parsed], inputs)
    except InputError as error:
        for field, message in error.faults:
            if not (match := re.fullmatch(r"lineups\[(\d+)\]\.?(.*)", field)):
                raise
            parsed[int(match[1])][0].faults.append(Fault(match[2], message))
        return []


def _read_allocation(written: Any, folder: Place) -> list[list[str]]:
    """Each observer's lineups in the table's order. The observers' labels only group the rows."""
    place, options = table_at(written, {}, folder)
    wanted = ("observer", "lineup")
    frame = read_table(place.read(MAX_TABLE_BYTES), options, as_text=wanted).frame
    columns = [column for name in wanted if (column := find_column(frame.columns, name))]
    if len(columns) < len(wanted):
        raise InputError(f"{place.name} needs the columns observer and lineup")
    if len(incomplete := frame.index[frame[columns].isna().any(axis=1)]):
        raise InputError(f"{place.name} row {incomplete[0]} lacks its observer or its lineup")
    return [list(lineups) for _, lineups in frame.groupby(columns[0], sort=False)[columns[1]]]
