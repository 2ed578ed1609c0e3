"""A lineup of the researcher's data among nulls that we generate."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from oddplot.errors import InputError, LimitError, within
from oddplot.lineups import facts
from oddplot.lineups.base import (
    Inputs,
    Lineup,
    LineupSpec,
    LoosePanels,
    Outline,
    PanelCount,
    Tryouts,
    random_stream,
)
from oddplot.lineups.likeness import Likeness, outlook
from oddplot.nulls import Nulls
from oddplot.panels import (
    MODEL_COLUMNS,
    RESIDUAL,
    STANDARDIZED_RESIDUAL,
    Column,
    Panels,
    complete_rows,
    resolve_column,
)
from oddplot.plots import Canvas, Plots, check_labels, draw
from oddplot.plots.base import Scene
from oddplot.plots.scales import Indices
from oddplot.spec import Label
from oddplot.stats.lineup import Facts

MIN_ROWS = 3
MAX_VALUES = 40_000_000
"""Rows times panels."""
MAX_REPLICATES = 1_000
# So that two images of a lineup with fresh nulls seldom have a null in common.
FRESH_SUPPLY = 10
# A check makes all of a lineup's panels, or as many as hold this many values.
_TRIAL_VALUES = 400_000

Replicate = Annotated[int, Field(ge=1, le=MAX_REPLICATES)]


class RandomLineup(LineupSpec):
    """What lineups of real and of simulated data have in common."""

    panels: PanelCount = 20
    canvas: Canvas = Canvas()
    replicates: Replicate | None = None
    """Makes this many lineups, numbered from 1 in their names and in the factor `replicate`."""
    replicate: Replicate = 1
    """Which of them this is. Replicates differ in their random draws."""
    fresh_nulls: bool = False
    """New nulls, and a new position for the data, in every evaluation."""
    conventional_test: facts.Test | None = None
    """The classical test to report. By default, the one that matches the nulls and the plot."""
    distance: facts.Distance | None = None
    """What the difficulty is measured by. By default, the distance that matches the plot."""

    def variant(self, suffixes: list[str], factors: Mapping[str, object], **fields: object) -> Self:
        """One of the lineups that this entry expands to."""
        named = {"name": "-".join([self.name, *suffixes]), "factors": {**factors, **self.factors}}
        return self.model_copy(update={**named, "replicates": None, **fields})

    @model_validator(mode="after")
    def _leaves_room_to_expand(self) -> Self:
        if self.replicates is not None:
            self.require_room(len(f"-{self.replicates}"), 1)
        return self

    def require_room(self, characters: int, factors: int) -> None:
        if len(self.name) + characters > 200:
            raise InputError(f"must leave room for a suffix of {characters} characters", "name")
        if len(self.factors) + factors > 50:
            raise InputError(f"must leave room for {factors} more", "factors")


@dataclass(frozen=True)
class _Source:
    """The rows that a lineup shows, and the generator of its nulls."""

    rows: pd.DataFrame
    dropped: int
    generator: Nulls
    spellings: dict[str, str]
    """From the plot's names for its columns to the table's."""
    digests: dict[str, str]
    """Of each column's content: the same in a file and on the server, whatever it is called."""
    stream: list[object]
    """All that the nulls' random numbers depend on, besides the seed, replicate and variant."""


class GeneratedLineup(RandomLineup):
    marker = "nulls"

    dataset: Label
    """A path in a definition file; a data set's id over HTTP."""
    nulls: Annotated[Nulls, Field(discriminator="type")]
    plot: Annotated[Plots, Field(discriminator="type")]

    def expand(self) -> Sequence[Self]:
        if self.replicates is None:
            return [self]
        numbers = range(1, self.replicates + 1)
        return [self.variant([str(n)], {"replicate": n}, replicate=n) for n in numbers]

    def columns_read(self, inputs: Inputs) -> dict[str, set[str]]:
        _, used, spellings = self._columns(inputs)
        with within("nulls"):
            read = self.nulls.other_columns(inputs.table)
        read.setdefault(self.dataset, set()).update(used, self._of_the_table(spellings))
        return read

    def likeness(self, inputs: Inputs) -> Likeness:
        table, used, spellings = self._columns(inputs)
        placed = {name: spellings[name] for name in self.plot.placing_columns()}
        placing, varied = self._of_the_table(placed), used[0]
        hidden, in_order = set(), self.plot.in_row_order
        of_a_model = len(placing) < len(placed)
        if self.nulls.models and (of_a_model or in_order or len(used) > 1):
            hidden.add(outlook(table, used))
        if of_a_model:
            # One response's residuals can look the same under many formulas.
            hidden.add(f"residuals {outlook(table, [varied])}")
            if not placing:
                return Likeness(frozenset(hidden))
            placing.append(varied)
        places, plotted = outlook(table, placing), self._of_the_table(spellings)
        more = in_order or not set(plotted) <= set(placing)
        hidden.add(outlook(table, placing + plotted, in_order=in_order) if more else places)
        # A colour only decorates, unless it varies or is all that a shuffled column is set against.
        if varied in placing and len(set(placing)) > (self.nulls.rearranges or in_order):
            hidden.add(places)
        return Likeness(frozenset(hidden), frozenset([places]))

    def check(self, inputs: Inputs, tryouts: Tryouts) -> Outline:
        if (settings := self.settings()) not in tryouts.passed:
            tryouts.passed[settings] = self._outline(self._source(inputs), tryouts)
        outline = tryouts.passed[settings]
        return replace(outline, nulls_key=f"{outline.nulls_key} {self.replicate}")

    def draw(self, inputs: Inputs, seed: int, variant: int = 0) -> Lineup:
        return self._draw(inputs, seed, variant, with_facts=True)

    def draw_image(self, inputs: Inputs, seed: int) -> Lineup:
        return self._draw(inputs, seed, 0, with_facts=False)

    def loose_panels(self, inputs: Inputs, seed: int, nulls: int) -> LoosePanels:
        nulls = min(nulls, self.most_nulls(inputs))
        panels = self._plotted(self._source(inputs, nulls), nulls, seed, 0)
        scene = self.plot.scene(panels, random_stream(seed, "loose", self.name))
        return LoosePanels(scene, (1,) * self.data_panel_count(), approximate=not self.nulls.exact)

    def most_nulls(self, inputs: Inputs) -> int:
        source = self._source(inputs)
        return int(min(source.generator.supply, MAX_VALUES // len(source.rows) - 1))

    def shuffle(
        self, seed: int, variant: int = 0
    ) -> tuple[Indices, tuple[int, ...], np.random.Generator]:
        """The panels' order, the data panel's number, and the random numbers left for the plot."""
        rng = random_stream(seed, "lineup", self.name, variant)
        # A Rorschach lineup leaves out the data, which are panel 0.
        order = rng.permutation(self.panels) + (self.role == "rorschach")
        return order, tuple((np.flatnonzero(order == 0) + 1).tolist()), rng

    def every_column(self, inputs: Inputs, nulls: int, seed: int) -> tuple[pd.DataFrame, Panels]:
        """The table's rows that are shown, and all that the same nulls hold of them."""
        source = self._source(inputs, nulls)
        rng = self._nulls_stream(source, seed, 0)
        with within("nulls"):
            return source.rows, source.generator.generate(source.rows, nulls, rng)

    def _draw(self, inputs: Inputs, seed: int, variant: int, *, with_facts: bool) -> Lineup:
        source = self._source(inputs)
        panels = self._plotted(source, self._null_count, seed, variant)
        known = self._facts(source, panels) if with_facts else Facts()
        order, data_panels, rng = self.shuffle(seed, variant)
        # Under the same name, so that the unshuffled panels are freed.
        panels = panels.take(order)
        return Lineup(*draw(self._scene(panels, rng), self.canvas), data_panels, known)

    def _scene(self, panels: Panels, rng: np.random.Generator) -> Scene:
        with within("plot"):
            scene = self.plot.scene(panels, rng)
        check_labels(scene, self.canvas)
        return scene

    def _plotted(self, source: _Source, nulls: int, seed: int, variant: int) -> Panels:
        panels = self._panels(source, nulls, self._nulls_stream(source, seed, variant))
        # Nulls that often fall to 0 were refused. One that does so rarely goes to the axis's foot.
        for name in self.plot.log_columns():
            if (values := panels.columns[name].values)[0].min() > 0 >= values.min():
                values[values <= 0] = values[values > 0].min()
        return panels

    def _nulls_stream(self, source: _Source, seed: int, variant: int) -> np.random.Generator:
        return random_stream(seed, "nulls", *source.stream, self.replicate, variant)

    @property
    def _null_count(self) -> int:
        return self.panels - (self.role != "rorschach")

    def _columns(self, inputs: Inputs) -> tuple[pd.DataFrame, list[str], dict[str, str]]:
        """The table, the columns that the nulls read, and its spelling of each of the plot's."""
        with within("dataset"):
            table = inputs.table(self.dataset)
        with within("nulls"):
            used = list(dict.fromkeys(self.nulls.columns(table)))
        spellings = {}
        for field, name in self.plot.columns().items():
            if self.nulls.adds(name):
                spellings[name] = name
            elif name in MODEL_COLUMNS and name not in table:
                cause = f"these nulls give no {name}; name a column, or use nulls such as lm or glm"
                raise InputError(cause, f"plot.{field}")
            else:
                spellings[name] = resolve_column(table, name, f"plot.{field}")
        return table, used, spellings

    def _of_the_table(self, spellings: dict[str, str]) -> list[str]:
        """The plot's columns, less those that a model adds."""
        return [actual for name, actual in spellings.items() if not self.nulls.adds(name)]

    def _source(self, inputs: Inputs, nulls: int = 0) -> _Source:
        table, used, spellings = self._columns(inputs)
        with within("nulls"):
            generator = self.nulls.bound(table, inputs.table)
        rows = complete_rows(table, [*used, *self._of_the_table(spellings)])
        if len(rows) < MIN_ROWS:
            raise InputError(
                f"has {len(rows)} rows with no missing value in {', '.join(rows.columns)};"
                f" a lineup needs at least {MIN_ROWS}",
                "dataset",
            )
        if len(rows) * max(self.panels, nulls + 1) > MAX_VALUES:
            raise LimitError(f"rows times panels may be {MAX_VALUES:,} at most", "panels")
        needed = nulls or self._null_count * (FRESH_SUPPLY if self.fresh_nulls else 1)
        if generator.supply < needed:
            raise InputError(
                f"has {generator.supply} draws; this lineup needs {needed}", "nulls.dataset"
            )
        digests = {
            str(name): hashlib.sha256(Column.of(cells).values.tobytes()).hexdigest()
            for name, cells in rows.items()
        }
        # Adding to these would change every lineup that was ever drawn from a seed.
        stream = [generator.type, _digest(digests[n] for n in used), self._null_count, self.panels]
        return _Source(rows, len(table) - len(rows), generator, spellings, digests, stream)

    def _panels(self, source: _Source, nulls: int, rng: np.random.Generator) -> Panels:
        """The data and then the nulls, in the columns that the plot reads."""
        with within("nulls"):
            panels = source.generator.generate(source.rows, nulls, rng, source.spellings.values())
        for field, name in self.plot.columns().items():
            if source.spellings[name] not in panels.columns:
                raise InputError(
                    f"these nulls cannot give {name!r}; plot residuals", f"plot.{field}"
                )
        columns = {name: panels.columns[actual] for name, actual in source.spellings.items()}
        return replace(panels, columns=columns).once_for_each_group()

    def _outline(self, source: _Source, tryouts: Tryouts) -> Outline:
        has_room = len(tryouts.images) < tryouts.room
        if has_room and (image := self._image_if_sound(source, tryouts.seed)):
            tryouts.images[self.name] = image
        else:
            self._try_out(source)
        only_residuals = set(source.spellings) <= {RESIDUAL, STANDARDIZED_RESIDUAL}
        if self.nulls.keeps_residuals_shape and only_residuals and not self.plot.in_row_order:
            raise InputError(
                "shows only the residuals' distribution, which these nulls copy from the data;"
                " to test it, use the method rotate",
                "plot",
            )
        data_key = _digest(source.digests.values())
        # The same shuffle of one column gives other nulls in a table that is sorted otherwise.
        nulls_key = f"{self.dataset} {source.stream} {source.generator.identity()}"
        return Outline(self.panels, data_key, nulls_key, self.fresh_nulls, source.dropped)

    def _image_if_sound(self, source: _Source, seed: int) -> Lineup | None:
        """The real image in place of a try-out, where it shows all that a try-out would."""
        too_large = len(source.rows) * self.panels > _TRIAL_VALUES
        if too_large or self.conventional_test or self.plot.log_columns():
            return None
        panels = self._panels(source, self._null_count, self._nulls_stream(source, seed, 0))
        if _all_alike(self.plot, panels):
            return None
        order, data_panels, rng = self.shuffle(seed)
        scene = self._scene(panels.take(order), rng)
        return Lineup(*draw(scene, self.canvas), data_panels, Facts())

    def _try_out(self, source: _Source) -> None:
        """With random numbers of its own, so that no seed is refused for its bad luck."""
        rng = random_stream(0)
        # Enough nulls that they cannot all match the data by chance.
        nulls = min(max(2, _TRIAL_VALUES // len(source.rows)), max(self._null_count, 19))
        panels = self._panels(source, int(min(nulls, source.generator.supply)), rng)
        self._scene(panels, rng)
        if _all_alike(self.plot, panels):
            raise InputError(
                "every panel would be the same, since the nulls change nothing that this plot"
                " shows; plot what they change, such as a permuted column against another",
                "plot",
            )
        if self.conventional_test and not self._facts(source, panels).conventional_test:
            raise InputError(
                "does not apply to these nulls, this plot and these rows", "conventional_test"
            )

    def _facts(self, source: _Source, panels: Panels) -> Facts:
        exact = source.generator.exact
        known = Facts(nulls="exact" if exact else "approximate", rows_dropped=source.dropped)
        if self.role == "rorschach":
            return known
        view = facts.View.of(self.plot, panels)
        test = facts.conventional_test(source.generator, source.rows, view, self.conventional_test)
        if test:
            known.conventional_test, known.conventional_p = test.test, test.p
        if not self.fresh_nulls:
            distance = self.distance or facts.matching_distance(view, test)
            known.difficulty = facts.difficulty(view, panels.count, distance)
        return known


def _digest(columns: Iterable[str]) -> str:
    return hashlib.sha256("".join(sorted(columns)).encode()).hexdigest()


def _all_alike(plot: Plots, panels: Panels) -> bool:
    """Whether every panel holds the same rows."""
    # The first null nearly always differs from the data, which spares a look at the rest.
    return all(_same_sums(plot, some) for some in (panels.take(np.arange(2)), panels))


def _same_sums(plot: Plots, panels: Panels) -> bool:
    """Compares a sum over each panel's rows that any change upsets."""
    rows = next(iter(panels.columns.values())).values.shape[1]
    mixed = np.ones((1, rows)) + plot.in_row_order * np.arange(rows)
    for weight, column in enumerate(panels.columns.values(), 2):
        scaled = column.values / (np.abs(column.values).max() or 1)
        # Some columns are constant but for rounding errors.
        if (spread := scaled.std()) > 1e-13:
            mixed = mixed + weight**0.5 * (scaled - scaled.mean()) / spread
    return bool(np.ptp(np.sin(mixed).mean(axis=1)) < 1e-10)
