"""What a report is made from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from oddplot.definition.study import Study
from oddplot.layout import Layout
from oddplot.report.overview import Gist, Overview
from oddplot.stats.comparison_request import ComparisonRequest
from oddplot.stats.lineup import Role
from oddplot.stats.models.summary import Models
from oddplot.stats.results import LineupResult


@dataclass(frozen=True)
class Picture:
    layout: Layout
    source: str
    """A relative address or a data URI."""
    data_panels: Sequence[int]
    """In this image. With fresh nulls, the result has none."""


@dataclass(frozen=True)
class Recruitment:
    completed: int
    at_work: int
    failed_practice: int
    too_late: int
    """The study filled or closed before their first evaluation."""
    dropped_out_after: Sequence[int]
    """For each observer who left, how many answers they had given."""

    @property
    def dropped_out(self) -> int:
        return len(self.dropped_out_after)

    @property
    def arrived(self) -> int:
        finished = self.completed + self.failed_practice + self.too_late
        return finished + self.at_work + self.dropped_out


@dataclass(frozen=True)
class Shown:
    """A lineup that an observer was given. One that the researcher supplied has only a role."""

    role: Role
    null_type: str | None
    plot_type: str | None
    simulated_from: str | None
    """The model, if oddplot simulated its data."""


@dataclass(frozen=True)
class Fieldwork:
    """What the server knows of an experiment, and a file of responses does not."""

    study: Study
    state: str
    as_of: datetime
    recruitment: Recruitment
    shown: Counter[Shown]
    """Of every role."""
    overview_of_shown: Overview


@dataclass(frozen=True)
class Window:
    """Which part of a large study's lineups the live report lists."""

    find: str
    found: int
    part: int
    parts: int


@dataclass(frozen=True)
class Report:
    title: str
    results: Sequence[LineupResult]
    """Those that are listed."""
    overview: Overview
    """Of all lineups."""
    models: Models | None
    """None until they are first fitted. With a `window`, they are abridged to it."""
    simulated: bool = False
    fieldwork: Fieldwork | None = None
    pictures: Mapping[str, Picture] = field(default_factory=dict)
    """By lineup name. Without one, the picks are drawn on blank panels."""
    request: ComparisonRequest = field(default_factory=ComparisonRequest)
    """What the comparison was asked for."""
    window: Window | None = None
    """Without one, every lineup is listed."""
    notices: Sequence[str] = ()
    study_page: str | None = None
    """The study's address in the console, if the report is served beside it."""
    reload_seconds: int | None = None

    @classmethod
    def of_file(
        cls, title: str, results: Sequence[LineupResult], models: Models, simulated: bool = False
    ) -> Self:
        return cls(title, results, Overview(map(Gist.of, results)), models, simulated)
