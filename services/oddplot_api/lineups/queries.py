"""An experiment's lineups and their images, as the researcher sees them."""

from datetime import datetime

from pydantic import BaseModel, Field, computed_field
from sqlalchemy import and_, func, select

from oddplot.layout import Layout
from oddplot.stats.lineup import Factors, Role
from oddplot.store.errors import Conflict, NotFound
from oddplot.store.experiments import StoredExperiment
from oddplot.store.image_cache import image_url
from oddplot.store.schema.experiments import coverage, images, lineups
from oddplot_api.paging import Page, Paging, fetch_page

_FIRST_IMAGE = and_(images.c.lineup_id == lineups.c.id, images.c.variant == 0)
# Outer joins are skipped when the rows are only counted.
_LINEUPS = select(
    *lineups.c["name", "role", "panels", "fresh_nulls", "factors", "data_key"],
    *images.c["address", "layout"],
    coverage.c.wanted.label("evaluations_wanted"),
    coverage.c.retired_at,
    func.least(coverage.c.eligible, coverage.c.wanted, coverage.c.stopped_after).label(
        "evaluations"
    ),
).select_from(lineups.outerjoin(coverage).outerjoin(images, _FIRST_IMAGE))


class LineupSummary(BaseModel):
    """Nothing here tells where the data is, so a researcher can look at a lineup blind."""

    name: str
    role: Role
    panels: int
    fresh_nulls: bool
    factors: Factors
    data_key: str
    evaluations: int
    evaluations_wanted: int | None
    retired_at: datetime | None
    layout: Layout | None
    address: str | None = Field(exclude=True)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def image_url(self) -> str | None:
        """Null until the lineup is drawn."""
        return self.address and image_url(self.address)


class ImageAnswer(BaseModel):
    lineup: str
    role: Role
    data_panel: list[int]
    null_true: bool | None
    """Known for simulated data only."""
    address: str = Field(exclude=True)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def image_url(self) -> str:
        return image_url(self.address)


class DrawnLineup(BaseModel):
    png: bytes
    data_panels: list[int]


def list_lineups(experiment: StoredExperiment, paging: Paging) -> Page[LineupSummary]:
    query = _LINEUPS.where(lineups.c.experiment_id == experiment.id).order_by(lineups.c.id)
    return fetch_page(experiment.db, query, paging, LineupSummary)


def list_answers(experiment: StoredExperiment, paging: Paging) -> Page[ImageAnswer]:
    query = select(
        lineups.c.name.label("lineup"),
        lineups.c.role,
        lineups.c.facts["null_true"].label("null_true"),
        images.c.data_panels.label("data_panel"),
        images.c.address,
    ).join(images)
    own = query.where(lineups.c.experiment_id == experiment.id)
    return fetch_page(
        experiment.db, own.order_by(lineups.c.id, images.c.variant), paging, ImageAnswer
    )


def describe(experiment: StoredExperiment, name: str) -> LineupSummary:
    query = _LINEUPS.where(lineups.c.experiment_id == experiment.id, lineups.c.name == name)
    row = experiment.db.execute(query).mappings().first()
    if row is None:
        raise NotFound(f"The study has no lineup {name!r}.")
    return LineupSummary(**row)


def drawn(experiment: StoredExperiment, name: str) -> DrawnLineup:
    """The lineup's image; with fresh nulls, its first."""
    address = describe(experiment, name).address
    if address is None:
        raise Conflict("not-drawn", "This lineup is not drawn yet. Ask again shortly.")
    query = select(*images.c["png", "data_panels"]).where(images.c.address == address)
    return DrawnLineup(**experiment.db.execute(query).mappings().one())
