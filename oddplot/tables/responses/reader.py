"""From a response file's bytes to a checked frame."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from oddplot.errors import Fault, InputError
from oddplot.panel_numbers import NAMED_TARGETS
from oddplot.read_options import MAX_PANELS, ResponseOptions
from oddplot.tables.body import Body
from oddplot.tables.column import Column
from oddplot.tables.column_types import MISSING_TEXT, without_missing
from oddplot.tables.exports import is_export
from oddplot.tables.grid import joined
from oddplot.tables.labels import normalised, read_labels, without_point
from oddplot.tables.questions import ask_about, keep_questions
from oddplot.tables.reader import read_body, read_frame
from oddplot.tables.responses.answers import find_answers
from oddplot.tables.responses.lineups import check_joined
from oddplot.tables.responses.picks import NO, YES, read_picks
from oddplot.tables.responses.repeats import check_repeats, join_picks
from oddplot.tables.responses.rows import LeftOut, Reading, refuse_rows
from oddplot.tables.responses.targets import settle_names, take_names
from oddplot.tables.summary import quoted
from oddplot.tables.totals import check_labelled_rows

REQUIRED = ("observer", "lineup", "panels", "data_panel", "choice")
_IDENTIFIERS = ("observer", "lineup")
_PICKS = ("data_panel", "choice")
_LABELS = ("confidence", "design", "status")
_FLAGS = ("null_true", "attention_check")
_TEXT = (*_IDENTIFIERS, *_PICKS, *_LABELS, "reason", "data_panel in lineups")


def read_responses(
    data: bytes,
    options: ResponseOptions | None = None,
    *,
    lineups: bytes | None = None,
    names: Collection[str] = (),
    required: Collection[str] = REQUIRED,
) -> pd.DataFrame:
    """One row an answer, indexed by its row in the file, which several answers may share.

    `lineups` is a table with a row for each lineup, and `names` are an experiment's lineups.
    `observer` and `lineup` are text, `panels` is whole, and `data_panel` and `choice` are sorted
    tuples (empty for unknown and for none). Other columns are kept, and may have questions to
    `ask_about`. `attrs` also has the reader's `notes` and a `Reading`.
    """
    options = options or ResponseOptions()
    body = read_body(data, options)
    rows = len(body.rows) + sum(map(len, body.left_out.values()))
    only_flags = find_answers(body, options, lineups, names, required)

    if not is_export(body):
        identifiers = {name: body.cells[name] for name in _IDENTIFIERS}
        check_labelled_rows(replace(body, cells=identifiers), options.keep_rows)
    texts = (*_TEXT, "detected") if only_flags else _TEXT
    frame = read_frame(body, options, texts, lambda column: _tidied(column, options, body.notes))
    ask_about(frame, (*_IDENTIFIERS, "design"))
    refuse_rows(frame, frame["observer"].array.isna(), lambda _: "has no observer")
    refuse_rows(frame, frame["lineup"].array.isna(), lambda _: "has no lineup")
    take_names(frame, options.targets)
    if lineups is not None:
        check_joined(frame)
    _read_values(frame, body, options)
    # Decimal commas count double: they are a surer sign than semicolons are.
    signs = (body.source.separator == "semicolon") + 2 * _has_decimal_commas(frame, body)
    for name in _PICKS:
        if name in frame and not (only_flags and name == "choice"):
            frame[name] = read_picks(frame, name, options, signs, body.notes)
    settle_names(frame)
    if only_flags:
        frame = _as_picks(frame).drop(columns=NAMED_TARGETS, errors="ignore")

    answers = len(frame)
    if options.repeats == "picks":
        if only_flags:
            raise InputError("the file has no picks to join; use first or all", "repeats")
        frame = join_picks(frame)
    elif not options.repeats and not is_export(body):
        check_repeats(frame)
    reading = Reading(
        rows, LeftOut.listing(body.left_out), answers - len(frame), options.repeats == "all"
    )
    keep_questions(frame, body.questions)
    frame.attrs |= {"notes": body.notes, "reading": reading}
    return frame


def _tidied(column: Column, options: ResponseOptions, notes: list[str]) -> Column:
    column = normalised(column)
    if column.name in (*_LABELS, "reason"):
        column = without_missing(column, MISSING_TEXT, notes)
    if column.name != "reason":
        column = without_point(column, notes)
    if column.name in (*_IDENTIFIERS, *_LABELS):
        column = read_labels(column, options.similar_labels, notes)
    return column


def _read_values(frame: pd.DataFrame, body: Body, options: ResponseOptions) -> None:
    for name in _FLAGS:
        if name in frame and frame[name].dropna().isin(["TRUE", "FALSE"]).all():
            frame[name] = frame[name].map({"TRUE": 1.0, "FALSE": 0.0}).astype("float64")
    if "seconds" in frame and "seconds" not in body.questions:
        try:
            frame["seconds"] = seconds = _numbers(frame, "seconds")
            refuse_rows(frame, seconds < 0, lambda row: f"has {row.seconds:g} seconds")
        except InputError as error:
            body.questions["seconds"] = Fault("", str(error).replace("\n", "; "))
    if "panels" in frame or options.panels:
        frame["panels"] = _panels(frame, options.panels)


def _has_decimal_commas(frame: pd.DataFrame, body: Body) -> bool:
    return any(
        re.search(r",\d{1,2}$", cell)
        for name, cells in body.cells.items()
        if b"," in joined(cells[:1000]) and name in frame and frame[name].dtype == float
        for cell in cells[:1000].to_pylist()
    )


def _as_picks(frame: pd.DataFrame) -> pd.DataFrame:
    """As if the data were in panel 1, and all who missed it chose 2. `picks_unknown` says so."""
    found, missed = (frame["detected"].str.fullmatch(words) for words in (YES, NO))
    refuse_rows(
        frame,
        ~(found | missed),
        lambda row: f"has {quoted(str(row.detected))} for detected, not 1, 0, true or false",
    )
    targets = np.fromiter(map(len, frame.get("data_panel", [])), int)
    if not targets.any():
        targets = np.ones(len(frame), int)
    several = targets > 1
    if "choice" in frame:
        several |= frame["choice"].str.contains("[0-9][,;| ].*[0-9]").to_numpy(bool)
    refuse_rows(
        frame, several, lambda _: "has several data panels or picks, so detected is not enough"
    )
    picks = np.fromiter([(), (1,), (2,)], object)
    choice = picks[2 - found.to_numpy(int)]
    return frame.assign(choice=choice, data_panel=picks[targets], picks_unknown=1.0)


def _numbers(frame: pd.DataFrame, name: str) -> np.ndarray:
    if (cells := frame[name]).dtype == float:
        return cells.to_numpy()
    numbers = pd.to_numeric(cells.astype("str"), errors="coerce").to_numpy(float)
    bad = cells.notna() & ~np.isfinite(numbers)
    refuse_rows(frame, bad, lambda row: f"has {quoted(str(row[name]))} for {name}, not a number")
    return numbers


def _panels(frame: pd.DataFrame, constant: int | None) -> np.ndarray:
    panels = _numbers(frame, "panels") if "panels" in frame else np.full(len(frame), np.nan)
    panels = np.where(np.isnan(panels), constant or np.nan, panels)
    refuse_rows(frame, np.isnan(panels), lambda _: "has no number of panels")
    refuse_rows(
        frame,
        panels != panels.clip(2, MAX_PANELS).round(),
        lambda row: f"has {row.panels} panels, but a lineup has from 2 to {MAX_PANELS}",
    )
    if constant:
        refuse_rows(frame, panels != constant, lambda _: f"disagrees with panels={constant}")
    if (panels == panels[:1]).all():
        return panels.astype("int64")
    first = pd.Series(panels).groupby(frame["lineup"].array).transform("first").to_numpy()
    refuse_rows(
        frame.assign(panels=panels, first=first),
        panels != first,
        lambda row: (
            f"gives lineup {quoted(row.lineup)} {row.panels:g} panels, "
            f"but row {(frame['lineup'] == row.lineup).idxmax()} gives it {row['first']:g}"
        ),
    )
    return panels.astype("int64")
