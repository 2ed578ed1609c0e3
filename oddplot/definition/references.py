"""The tables and pictures that a definition file names by path."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oddplot import pictures
from oddplot.definition.places import Place
from oddplot.errors import Fault, InputError, within
from oddplot.layout import Layout
from oddplot.read_options import ReadOptions
from oddplot.spec import parse
from oddplot.tables import Table, limits, read_table

Examine = Callable[[bytes], Layout]
"""Decodes a picture's file, here or on a server, and may store it. It is called from threads."""
Progress = Callable[[Sequence[str]], Iterable[str]]
"""Hands back the references of the pictures, and may show how far it has come."""

# One more than the cores keeps them busy while a picture is being sent or stored.
_THREADS = min(os.process_cpu_count() or 1, 5) + 1
# Their keys are the researcher's own words, so a `dataset` among them is no reference.
_FREE_FIELDS = ("factors", "where")


@dataclass(frozen=True)
class TableFile:
    name: str
    data: bytes
    options: ReadOptions
    table: Table


class FileInputs:
    """Knows each file by a digest of its content, as the server does: a copy is the same data."""

    def __init__(self) -> None:
        self.tables: dict[str, TableFile] = {}
        self.pictures: dict[str, Place] = {}
        self._picture_ids: dict[Place, str] = {}
        self._examined: dict[str, Layout | str] = {}
        self._table_ids: dict[tuple[Place, ReadOptions], str] = {}

    def table(self, reference: str) -> pd.DataFrame:
        return self.tables[reference].table.frame

    def picture(self, reference: str) -> bytes:
        return pictures.clean(self._file(reference)).png

    def layout(self, reference: str) -> Layout:
        if isinstance(layout_or_fault := self._examined[reference], str):
            raise InputError(layout_or_fault)
        return layout_or_fault

    def examine_pictures(self, examine: Examine, progress: Progress) -> None:
        """Find the layouts, on all cores."""

        def examined(reference: str) -> Layout | str:
            try:
                return examine(self._file(reference))
            except InputError as error:
                return f"{self.pictures[reference].name} {error}"

        pool = ThreadPoolExecutor(_THREADS)
        try:
            found = pool.map(examined, self.pictures)
            self._examined = dict(zip(progress(list(self.pictures)), found, strict=True))
        finally:
            pool.shutdown(cancel_futures=True)

    def resolve(self, entry: Any, folder: Place) -> tuple[Any, list[Fault]]:
        """A lineup's entry with digests for its paths, and the faults of those that have none."""
        faults: list[Fault] = []

        def table(holder: dict[str, Any], field: str) -> None:
            written, holder["dataset"] = holder["dataset"], "unread"
            with noting(faults, field):
                holder["dataset"] = self._add_table(*table_at(written, holder, folder))

        def picture(written: Any, field: str) -> str:
            with noting(faults, field):
                return self._add_picture(_place(written, folder))
            return "unread"

        entry = map_datasets(entry, table)
        match entry:
            case {"image": written}:
                entry["image"] = picture(written, "image")
            case {"panel_images": dict(panels)}:
                with noting(faults, "panel_images"):
                    panels.update(_with_folder_listed(panels, folder))
                for kind, written in panels.items():
                    if kind in ("data", "nulls") and written is not None:
                        listed = written if isinstance(written, list) else [written]
                        panels[kind] = [picture(one, f"panel_images.{kind}") for one in listed]
        return entry, faults

    def _file(self, reference: str) -> bytes:
        return self.pictures[reference].read(pictures.MAX_PICTURE_BYTES)

    def _add_table(self, place: Place, options: ReadOptions) -> str:
        if (place, options) not in self._table_ids:
            data = place.read(limits.MAX_BYTES)
            digest = hashlib.sha256(options.model_dump_json().encode() + data).hexdigest()[:32]
            if digest not in self.tables:
                table = read_table(data, options, ask=False)
                self.tables[digest] = TableFile(place.name, data, options, table)
            self._table_ids[place, options] = digest
        return self._table_ids[place, options]

    def _add_picture(self, place: Place) -> str:
        if place not in self._picture_ids:
            self._picture_ids[place] = pictures.picture_id(place.read(pictures.MAX_PICTURE_BYTES))
            self.pictures.setdefault(self._picture_ids[place], place)
        return self._picture_ids[place]


@contextmanager
def noting(faults: list[Fault], field: str) -> Iterator[None]:
    """Add the block's faults to the list instead of raising them."""
    try:
        with within(field):
            yield
    except InputError as error:
        faults += error.faults


def map_datasets(node: Any, change: Callable[[dict[str, Any], str], None], at: str = "") -> Any:
    """A copy in which `change` has altered each object that has a `dataset`, at any depth."""
    if isinstance(node, list):
        return [map_datasets(item, change, f"{at}[{index}]") for index, item in enumerate(node)]
    if not isinstance(node, Mapping):
        return node
    copy = {
        key: value if key in _FREE_FIELDS else map_datasets(value, change, f"{at}.{key}")
        for key, value in node.items()
    }
    if "dataset" in copy:
        change(copy, f"{at}.dataset".removeprefix("."))
    return copy


def table_at(written: Any, beside: dict[str, Any], folder: Place) -> tuple[Place, ReadOptions]:
    """A table, given as a path or as `{path, ...options}`. Takes `encoding` out of `beside`."""
    options = dict(written) if isinstance(written, Mapping) else {"path": written}
    if "encoding" in beside:
        encoding = beside.pop("encoding")
        if options.setdefault("encoding", encoding) != encoding:
            raise InputError("is set twice; keep one", "encoding")
    if "path" not in options:
        raise InputError("required", "path")
    return _place(options.pop("path"), folder), parse(ReadOptions, options)


def _place(written: Any, folder: Place) -> Place:
    if isinstance(written, Place):
        return written
    if isinstance(written, bool) or not isinstance(written, str | int | float):
        raise InputError("should be the path of a file")
    return folder.find(str(written))


def _with_folder_listed(panels: Mapping[str, Any], folder: Place) -> dict[str, Any]:
    """`nulls` may name a folder, which stands for its pictures other than the data's."""
    nulls, data = panels.get("nulls"), panels.get("data") or []
    if not isinstance(nulls, str) or not (files := folder.find(nulls).children()):
        return {}
    own = {_place(one, folder) for one in (data if isinstance(data, list) else [data])}
    found = (file.parent.find(file.name) for file in files if file.suffix in pictures.SUFFIXES)
    return {"nulls": [file for file in found if file not in own]}
