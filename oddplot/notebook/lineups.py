"""The calls that draw lineups."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from oddplot.lineups.base import Tryouts, secret_seed
from oddplot.lineups.likeness import Likeness
from oddplot.notebook.drawn import DrawnLineup, Origin, facts_of
from oddplot.notebook.frames import File
from oddplot.notebook.recipe import DataArgument, NullsArgument, PlotArgument, Recipe
lazy from oddplot.definition.experiment import MAX_LINEUPS, CheckedLineup, notes_on_rows
lazy from oddplot.definition.files import load


def lineup(
    data: DataArgument,
    nulls: NullsArgument = None,
    plot: PlotArgument = None,
    *,
    panels: int = 20,
    seed: int | None = None,
    **fields: Any,
) -> DrawnLineup:
    """Hide a plot of the data among plots of nulls.

    `nulls`, `plot` and any other fields are as in a definition file. `nulls` may also be a function
    of a data frame and a random generator that returns a data frame, and `plot` a function of
    matplotlib axes and a data frame, or a plotnine plot.

    `data` may be a fitted statsmodels model, which brings its own nulls and a residual plot.
    """
    tryouts = Tryouts(secret_seed() if seed is None else int(seed), room=1)
    shown = Recipe.of(data, nulls, plot, tryouts, panels=panels, **fields).draw(tryouts)
    tell_of_dropped_rows([shown.origin])
    return shown


def rorschach(
    data: DataArgument,
    nulls: NullsArgument = None,
    plot: PlotArgument = None,
    *,
    panels: int = 20,
    seed: int | None = None,
    **fields: Any,
) -> DrawnLineup:
    """Nulls alone, to learn what chance looks like."""
    return lineup(data, nulls, plot, panels=panels, seed=seed, **{**fields, "role": "rorschach"})


def render(definition: File) -> dict[str, DrawnLineup]:
    """Every lineup of a definition file, by name."""
    loaded = load(Path(definition), images=MAX_LINEUPS)
    seed = loaded.tryouts.seed
    drawn = {}
    for checked in loaded.lineups:
        spec, origin = checked.spec, Origin(checked.spec, checked.outline, Likeness)
        image = loaded.tryouts.image(spec, loaded.inputs)
        facts = partial(facts_of, spec, loaded.inputs, seed)
        loose = partial(spec.loose_panels, loaded.inputs, seed)
        drawn[spec.name] = DrawnLineup(spec.name, seed, image, facts, None, origin, loose)
    tell_of_dropped_rows(one.origin for one in drawn.values())
    return drawn


def tell_of_dropped_rows(origins: Iterable[Origin]) -> None:
    if short := [origin for origin in origins if origin.outline.rows_dropped]:
        for note in notes_on_rows([CheckedLineup(one.spec, one.outline) for one in short]):
            logging.getLogger("oddplot").warning(note)
