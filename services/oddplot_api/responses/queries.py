"""An experiment's responses as the table that is exported."""

from dataclasses import replace

import sqlalchemy as sa

from oddplot.store.experiments import StoredExperiment
from oddplot.store.responses import RESPONSES, stored_lineups, stored_responses
from oddplot.store.tidy import Tidy
from oddplot_api.paging import Paging
from oddplot_api.tables import Columns, Stretch

_STRETCH = sa.text("""
    select coalesce(max(upto), 0) as total,
        coalesce(min(id) filter (where on_page), 0) as first,
        coalesce(max(id) filter (where on_page), 0) as last,
        coalesce(min(upto - received) filter (where on_page), 0) as skipped
    from (
        select l.id, received, sum(received) over (order by l.id rows unbounded preceding) as upto
        from lineups l join coverage on lineup_id = l.id where l.experiment_id = :experiment
    ) running,
    lateral (select upto > :offset and upto - received < :offset + :limit as on_page) page
""")


def response_rows(experiment: StoredExperiment, *lineup_ids: int) -> Tidy:
    """Of all lineups, or of those from one id to another."""
    rows = stored_responses(experiment, stored_lineups(experiment, *lineup_ids))
    joined = {
        name: sa.func.array_to_string(rows.columns[name], ";", type_=sa.Text)
        for name in ("data_panel", "choice")
    }
    return replace(rows, columns={**rows.columns, **joined})


def responses_around(experiment: StoredExperiment, paging: Paging) -> Stretch:
    """The running totals tell which few lineups a page is of, so no others are read."""
    found = experiment.db.execute(_STRETCH, {"experiment": experiment.id, **dict(paging)}).one()
    return Stretch(response_rows(experiment, found.first, found.last), found.skipped, found.total)


def response_measures(of: Columns) -> Columns:
    return {
        "responses": sa.func.count(),
        "observers": sa.func.count(RESPONSES.c.observer_id.distinct()),
        "lineups": sa.func.count(RESPONSES.c.lineup_id.distinct()),
        "detections": sa.func.count().filter(of["detected"] == 1),
        "share_detected": sa.func.avg(of["detected"]).cast(sa.Double),
        "median_seconds": sa.func.percentile_cont(0.5).within_group(of["seconds"]).cast(sa.Double),
    }
