"""A grid of lineups of simulated data, as a power study uses."""

import itertools
import math
from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
import pandas as pd
from pydantic import AfterValidator, BeforeValidator, Field, model_validator
from pydantic_core import to_json

from oddplot.errors import InputError, LimitError
from oddplot.lineups.base import Inputs, Lineup, LoosePanels, Outline, Tryouts, random_stream
from oddplot.lineups.facts import Test
from oddplot.lineups.generated import GeneratedLineup, RandomLineup
from oddplot.lineups.memory import TablesInMemory
from oddplot.nulls import Nulls
from oddplot.panels import FITTED, Floats
from oddplot.plots import PLOT_TYPES, Plots
from oddplot.spec import Spec, parse

MAX_GRID = 20_000
MAX_ROWS = 100_000
MAX_EFFECT = 1_000
MAX_VARIANCE_EFFECT = 10


def _listed(given: object) -> object:
    return given if isinstance(given, list | tuple) else [given]


def _distinct[Value](values: list[Value]) -> list[Value]:
    if any(value in values[:place] for place, value in enumerate(values)):
        raise ValueError("lists a value twice; use replicates for repeats")
    return values


# One value or a list of them. A `type` statement would give the API's spec unreadable names.
Item = TypeVar("Item")
Levels = Annotated[
    list[Item],
    Field(min_length=1, max_length=100),
    BeforeValidator(_listed),
    AfterValidator(_distinct),
]


@dataclass(frozen=True)
class Scenario:
    response: Callable[[Floats, Floats, float], Floats]
    """y, from x, the errors and the effect. With an effect of 0 the null hypothesis holds."""
    nulls: dict[str, str]
    plot: str
    test: Test


_LINEAR = {"type": "lm", "formula": "y ~ x"}
SCENARIOS = {
    "slope": Scenario(
        lambda x, e, b: b * x + e, {"type": "lm", "formula": "y ~ 1"}, "scatter", "t"
    ),
    "group-shift": Scenario(
        lambda x, e, b: b * x + e, {"type": "permute", "column": "x"}, "box", "t"
    ),
    "curvature": Scenario(
        lambda x, e, b: x + b * (x * x - 1) / math.sqrt(2) + e, _LINEAR, "residual", "reset"
    ),
    "unequal-variance": Scenario(
        lambda x, e, b: x + np.exp(b * x) * e, _LINEAR, "residual", "breusch_pagan"
    ),
    "correlated-normal": Scenario(
        lambda x, e, r: r * x + math.sqrt(1 - r * r) * e,
        {"type": "permute", "column": "y"},
        "scatter",
        "t",
    ),
}


class Simulation(Spec):
    """Data with the columns x and y. Every combination of the listed values is simulated."""

    model: Annotated[
        Literal["slope", "group-shift", "curvature", "unequal-variance", "correlated-normal"],
        BeforeValidator(lambda name: name.replace("_", "-") if isinstance(name, str) else name),
    ]
    n: Levels[Annotated[int, Field(ge=6, le=MAX_ROWS)]] = Field(default=[100])
    effect: Levels[Annotated[float, Field(ge=-MAX_EFFECT, le=MAX_EFFECT)]]
    """0 makes the null hypothesis true."""
    noise: Levels[Annotated[float, Field(ge=1 / MAX_EFFECT, le=MAX_EFFECT)]] = Field(default=[1.0])
    """The standard deviation of the errors."""

    @model_validator(mode="after")
    def _suits_the_model(self) -> Self:
        largest = max(map(abs, self.effect))
        if self.model == "correlated-normal" and largest >= 1:
            raise InputError("is a correlation, so it lies strictly between -1 and 1", "effect")
        if self.model == "correlated-normal" and self.noise != [1]:
            raise InputError("the correlation fixes it; leave it out", "noise")
        if self.model == "unequal-variance" and largest > MAX_VARIANCE_EFFECT:
            raise InputError(f"is an exponent, and may be {MAX_VARIANCE_EFFECT} at most", "effect")
        return self

    def table(self, rng: np.random.Generator) -> pd.DataFrame:
        [n], [effect], [noise] = self.n, self.effect, self.noise
        grouped = self.model == "group-shift"
        x: Floats = np.resize([0.0, 1.0], n) if grouped else rng.standard_normal(n)
        y = SCENARIOS[self.model].response(x, noise * rng.standard_normal(n), effect)
        return pd.DataFrame({"x": np.where(x, "b", "a") if grouped else x, "y": y})


class SimulatedLineup(RandomLineup):
    marker = "simulate"

    simulate: Simulation
    plot: Levels[Annotated[Plots, Field(discriminator="type")]]
    """Plots, or only their types. All show the same data among the same nulls."""
    nulls: Annotated[Nulls, Field(discriminator="type")] | None = None
    """By default, those that suit the model."""
    grid: str | None = Field(default=None, max_length=200)
    """Lineups that agree in this and in their settings share their data. By default the name."""

    @model_validator(mode="before")
    @classmethod
    def _name_the_columns(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and isinstance(given.get("simulate"), dict)):
            return given
        model = str(given["simulate"].get("model")).replace("_", "-")
        plots = given.get("plot") or SCENARIOS.get(model, SCENARIOS["slope"]).plot
        if isinstance(plots, list):
            return {**given, "plot": [_with_columns(plot, model) for plot in plots]}
        return {**given, "plot": _with_columns(plots, model)}

    @model_validator(mode="after")
    def _can_be_expanded(self) -> Self:
        if hasattr(self.nulls, "dataset"):
            raise InputError("these nulls belong to a data set of your own", "nulls.type")
        if self.grid is None or self._size > 1:
            if self._size > MAX_GRID:
                raise LimitError(
                    f"makes {self._size:,} lineups; the limit is {MAX_GRID:,}", "simulate"
                )
            self.require_room(characters=100, factors=6)
        return self

    @property
    def _size(self) -> int:
        levels: tuple[Sized, ...] = (
            self.simulate.n,
            self.simulate.effect,
            self.simulate.noise,
            self.plot,
        )
        return math.prod(map(len, levels)) * (self.replicates or 1)

    def expand(self) -> Sequence[Self]:
        if self.grid is not None and self._size == 1:
            return [self]
        grid = self.simulate
        replicates = range(1, self.replicates + 1) if self.replicates else [self.replicate]
        plots = dict(zip(_design_names(self.plot), self.plot, strict=True))
        lineups = []
        for n, effect, noise in itertools.product(grid.n, grid.effect, grid.noise):
            cell = grid.model_copy(update={"n": [n], "effect": [effect], "noise": [noise]})
            for replicate, design in itertools.product(replicates, plots):
                labels = [
                    (f"n{n}", len(grid.n) > 1),
                    (f"effect{effect}".removesuffix(".0"), len(grid.effect) > 1),
                    (f"noise{noise}".removesuffix(".0"), len(grid.noise) > 1),
                    (design, len(plots) > 1),
                    (str(replicate), self.replicates),
                ]
                factors = {"n": n, "effect": effect, "noise": noise, "replicate": replicate}
                lineup = self.variant(
                    [label for label, varies in labels if varies],
                    {"model": grid.model, "design": design, **factors},
                    simulate=cell,
                    plot=[plots[design]],
                    replicate=replicate,
                    grid=self.grid or self.name,
                )
                lineups.append(lineup)
        return lineups

    def check(self, inputs: Inputs, tryouts: Tryouts) -> Outline:
        lineup = self._as_generated()
        trial = _trial_data(self.simulate.model, *self.simulate.n)
        lineup.check(TablesInMemory({lineup.dataset: trial}), replace(tryouts, room=0))
        nulls = f"{lineup.nulls.identity()} {self.panels} {self.role == 'rorschach'}"
        return Outline(self.panels, self._data_key, f"{self._data_key} {nulls}", self.fresh_nulls)

    def draw(self, inputs: Inputs, seed: int, variant: int = 0) -> Lineup:
        generated, tables = self._with_data(seed)
        lineup = generated.draw(tables, seed, variant)
        # Other nulls than the model's own test another hypothesis.
        null_true = None if self.nulls else self.simulate.effect == [0]
        return replace(lineup, facts=lineup.facts.model_copy(update={"null_true": null_true}))

    def draw_image(self, inputs: Inputs, seed: int) -> Lineup:
        generated, tables = self._with_data(seed)
        return generated.draw_image(tables, seed)

    def loose_panels(self, inputs: Inputs, seed: int, nulls: int) -> LoosePanels:
        generated, tables = self._with_data(seed)
        return generated.loose_panels(tables, seed, nulls)

    def _with_data(self, seed: int) -> tuple[GeneratedLineup, Inputs]:
        table = self.simulate.table(random_stream(seed, "data", self._data_key))
        generated = self._as_generated()
        return generated, TablesInMemory({generated.dataset: table})

    @property
    def _data_key(self) -> str:
        """It seeds the data, so its spelling must stay."""
        cell = {name: getattr(self.simulate, name) for name in ("model", "n", "effect", "noise")}
        return f"{self.grid} {to_json(cell).decode()} {self.replicate}"

    def _as_generated(self) -> GeneratedLineup:
        scenario = SCENARIOS[self.simulate.model]
        fields = {name: getattr(self, name) for name in RandomLineup.model_fields}
        fields |= {
            "dataset": f"simulated {self.simulate.model} {self.simulate.n}",
            "nulls": self.nulls or scenario.nulls,
            "plot": self.plot[0],
        }
        # The t tests are of x, so they match only a plot that shows it.
        if not self.nulls and (scenario.test != "t" or "x" in self.plot[0].columns().values()):
            fields["conventional_test"] = self.conventional_test or scenario.test
        return parse(GeneratedLineup, fields)


@lru_cache(maxsize=8)
def _trial_data(model: str, n: int) -> pd.DataFrame:
    """One table for all effects and replicates, so that they are checked once."""
    return parse(Simulation, {"model": model, "n": n, "effect": 0}).table(random_stream(0))


def _with_columns(plot: object, model: str) -> object:
    """The plot, with the simulated columns in the fields that it leaves out."""
    plot = {"type": plot} if isinstance(plot, str) else plot
    if not isinstance(plot, dict) or not (kind := PLOT_TYPES.get(str(plot.get("type")))):
        return plot
    if kind.diagnostic:
        # The nulls of a slope fit only a mean, so x takes the place of the fitted values.
        flat_fit = model == "slope" and kind.model_fields["x"].default == FITTED
        return {"x": "x"} | plot if flat_fit else plot
    if kind.roles.against == "color" and (model != "group-shift" or "colour" in plot):
        return plot
    field, listed, _ = str(kind.roles.value).partition("[")
    return {field: ["y"] if listed else "y", kind.roles.against: "x"} | plot


def _design_names(plots: Sequence[Plots]) -> list[str]:
    """Each plot's type, numbered where several share it."""
    types: list[str] = [plot.type for plot in plots]
    return [
        f"{kind}{types[: place + 1].count(kind)}" if types.count(kind) > 1 else kind
        for place, kind in enumerate(types)
    ]
