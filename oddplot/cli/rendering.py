"""Draws a definition file's lineups into a folder, with no server."""

import csv
from functools import partial
from pathlib import Path

from oddplot.cli.batches import each_lineup, filling
from oddplot.definition.files import DefinitionFile
from oddplot.lineups.base import Inputs, LineupSpec, Tryouts
from oddplot.panel_numbers import named_text
from oddplot.tables.spreadsheet import guard

ANSWERS = "answers.csv"


def render(file: DefinitionFile, out: Path) -> None:
    with filling(out, file) as folder:
        answers = each_lineup(file, partial(_draw, file.inputs, file.tryouts, folder))
        with (folder / ANSWERS).open("w", encoding="utf-8", newline="") as table:
            names = (guard(lineup.spec.name) for lineup in file.lineups)
            rows = zip(names, answers, strict=True)
            csv.writer(table, lineterminator="\n").writerows([("lineup", "data_panel"), *rows])


def _draw(inputs: Inputs, tryouts: Tryouts, folder: Path, spec: LineupSpec) -> str:
    lineup = tryouts.image(spec, inputs)
    (folder / f"{spec.name}.png").write_bytes(lineup.png)
    return named_text(lineup.targets) or ";".join(map(str, lineup.data_panels))
