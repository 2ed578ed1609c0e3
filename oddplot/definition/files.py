"""A definition file, folder or archive, read and checked together with every file that it names."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from oddplot import pictures
from oddplot.definition.allocation import read_allocation
from oddplot.definition.dealing import Row
from oddplot.definition.design import Design, design_notes, plan_design
from oddplot.definition.documents import MAX_DEFINITION_BYTES, read_document
from oddplot.definition.experiment import (
    MAX_LINEUPS,
    CheckedLineup,
    Definition,
    SingleLineup,
    check_lineups,
)
from oddplot.definition.manifest import Entry, read_manifest
from oddplot.definition.members import Member
from oddplot.definition.places import Place
from oddplot.definition.references import Examine, FileInputs, Progress, map_datasets, noting
from oddplot.errors import Fault, InputError, LimitError, within
from oddplot.lineups.base import LineupSpec, Tryouts
from oddplot.lineups.finished_image import notes_on_panels
from oddplot.read_options import ReadOptions
from oddplot.spec import parse
from oddplot.stats.lineup import Role

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet")


class DefinitionSummary(BaseModel):
    lineups: dict[Role, int]
    """How many have each role."""
    observers_needed: int
    sample: Sequence[Row]
    """What the first few observers would be given, besides practice and checks."""
    notes: list[str]


@dataclass(frozen=True)
class DefinitionFile:
    definition: Definition
    """Its references are those of `inputs`."""
    inputs: FileInputs
    lineups: list[CheckedLineup]
    notes: list[str]
    """What was left out or not found in reading."""
    tryouts: Tryouts

    @cached_property
    def design(self) -> Design:
        members = [Member.of(lineup) for lineup in self.lineups]
        return plan_design(self.definition.study, members, self.definition.allocation)

    @property
    def summary(self) -> DefinitionSummary:
        return DefinitionSummary(
            lineups=Counter(lineup.spec.role for lineup in self.lineups),
            observers_needed=self.design.observers_needed,
            sample=self.design.sample,
            notes=[*self.notes, *design_notes(self.definition.study, self.lineups)],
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


def load(
    source: Path | Place,
    *,
    progress: Progress = iter,
    examine: Examine = pictures.examine,
    alone: bool = True,
    images: int = 0,
) -> DefinitionFile:
    """Read a definition file, a manifest, or a folder or zip archive that holds either.

    One InputError lists every bad entry, row and file. Unless the lineups stand `alone`, they are
    to join a study, and need make no design by themselves. The checks may draw up to so many
    `images`, and keep them in `tryouts` with their seed.
    """
    document, folder = _document_at(Place.opened(source) if isinstance(source, Path) else source)
    notes: list[str] = []
    faults: list[Fault] = []
    inputs = FileInputs()
    entries = _entries(document.pop("lineups", None), folder, notes, faults)
    parsed = [(entry, spec) for entry in entries if (spec := _parse_entry(entry, inputs, folder))]
    if isinstance(document.get("allocation"), str | Mapping):
        with noting(faults, "allocation"):
            document["allocation"] = read_allocation(document.pop("allocation"), folder, notes)
    try:
        definition = parse(Definition, {**document, "lineups": [spec for _, spec in parsed]})
    except InputError as error:
        faults += [fault for fault in error.faults if fault.field != "lineups"]

    # Nothing is stored for a file that is already known to be refused.
    refused = faults or len(parsed) < len(entries)
    inputs.examine_pictures(pictures.examine if refused else examine, progress)
    tryouts = Tryouts() if refused else Tryouts(definition.seed_or_secret(), images)
    checked = _check_entries(parsed, inputs, tryouts)
    faults += [entry.locate(fault) for entry in entries for fault in entry.faults]
    if faults:
        raise InputError.listing(faults)

    notes += [f"{f.name}: {note}" for f in inputs.tables.values() for note in f.table.summary.notes]
    notes += notes_on_panels(definition.lineups, inputs)
    file = DefinitionFile(definition, inputs, checked, notes, tryouts)
    if alone:
        _ = file.design
    return file


def _document_at(place: Place) -> tuple[dict[str, Any], Place]:
    """The definition, and the folder that its paths start from."""
    if place.is_file and place.suffix in _TABLE_SUFFIXES:
        return {"lineups": [{"manifest": place}]}, place.parent
    if place.is_file:
        data = place.read(MAX_DEFINITION_BYTES)
        with within(place.name):
            document = read_document(data)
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
                if isinstance(found := fields["manifest"], Place):
                    faults += (_of_unnamed_manifest(fault, found) for fault in error.faults)
                else:
                    faults += map(entry.locate, error.faults)
        else:
            entries.append(entry)
        if len(entries) > MAX_LINEUPS:
            raise LimitError(f"a study holds {MAX_LINEUPS:,} lineups at most", "lineups")
    return entries


def _of_unnamed_manifest(fault: Fault, manifest: Place) -> Fault:
    """With no definition file, there is nowhere yet to put an option that the fault asks for."""
    message = fault.message
    if any(f"{option}=" in message for option in ReadOptions.model_fields):
        entry = f"{{manifest: {{path: {manifest.name}, OPTION: VALUE}}}}"
        message += f" (set options in a study.yaml beside it: `lineups: [{entry}]`)"
    return Fault(manifest.name, message)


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


def _check_entries(
    parsed: Sequence[tuple[Entry, LineupSpec]], inputs: FileInputs, tryouts: Tryouts
) -> list[CheckedLineup]:
    try:
        return check_lineups([spec for _, spec in parsed], inputs, tryouts=tryouts)
    except InputError as error:
        for field, message in error.faults:
            if not (match := re.fullmatch(r"lineups\[(\d+)\]\.?(.*)", field)):
                raise
            parsed[int(match[1])][0].faults.append(Fault(match[2], message))
        return []
