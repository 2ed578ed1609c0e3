"""The one reader of stored responses: for results, models, exports and the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from oddplot.definition.page import Measurements
from oddplot.definition.study import Study
from oddplot.panel_numbers import NAMED_TARGETS, named_text
from oddplot.stats import columns
from oddplot.stats.export_columns import (
    BOOLEAN,
    INTEGER,
    TEXT,
    describing_columns,
    factor_types,
    field_types,
)
from oddplot.stats.lineup import LineupInfo
from oddplot.stats.settings import AnalysisSettings
from oddplot.store.experiments import StoredExperiment
from oddplot.store.tidy import SQL_TYPES, Column, Lookup, Tidy

_TYPES: dict[str, sa.types.TypeEngine[Any]] = {
    **dict.fromkeys(("panels", "turn", "detected", "picks_made", "trial", "reloads"), sa.Integer()),
    **dict.fromkeys(("data_panel", "choice"), ARRAY(sa.SmallInteger)),
    **dict.fromkeys(("seconds", "server_seconds"), sa.Double()),
    **dict.fromkeys(("issued_at", "received_at"), sa.DateTime(timezone=True)),
    **dict.fromkeys(("measurements", "personal_answers"), JSONB()),
}
RESPONSES = sa.table(
    "described_responses",
    *(
        sa.column(name, _TYPES.get(name, sa.Text()))
        for name in (*columns.ANSWER, *columns.STANDING, *columns.TRIAL, *_TYPES, "arm")
    ),
    *map(sa.column, ("lineup_id", "observer_id", "response_id")),
)
_MEASUREMENTS, _SETTINGS = field_types(Measurements), field_types(AnalysisSettings)
_LINEUPS = sa.text("""
    select l.id, c.revision, c.stopped_after, c.retired_at, x.turn as excluded_turn,
        l.name, l.panels, l.role, l.fresh_nulls, l.factors, l.facts, l.targets, l.amended,
        l.data_key, l.picks_unknown, c.wanted as evaluations_wanted,
        coalesce(i.data_panels, '{}') as data_panels
    from lineups l
    join coverage c on c.lineup_id = l.id
    left join images i on i.lineup_id = l.id and i.variant = 0 and not l.fresh_nulls
    left join hand_exclusions x on x.lineup_id = l.id and x.experiment_id = :experiment
    where l.experiment_id = :experiment and l.id between :first and :last order by l.id
""")
# What settles the columns of the experiment's table, whichever of its lineups are read.
_COLUMNS = sa.text("""
    select coalesce(json_agg(factors::json order by first), '[]') as factors,
        bool_or(targets) as targets, bool_or(picks_unknown) as picks_unknown
    from (
        select factors::text, min(id) as first, bool_or(targets::text <> '{}') as targets,
            bool_or(picks_unknown) as picks_unknown
        from lineups where experiment_id = :experiment group by 1
    ) alike
""")


@dataclass(frozen=True)
class StoredLineup:
    id: int
    revision: int
    """Changes whenever its result may."""
    stopped_after: int | None
    excluded_turn: int | None
    """The turn that its first response excluded by hand would have had."""
    data_key: str
    recorded: LineupInfo

    @property
    def info(self) -> LineupInfo:
        """An exclusion by hand can be undone, so it amends the lineup only while it stands."""
        needed = self.stopped_after or self.recorded.evaluations_wanted or 0
        if self.excluded_turn is None or self.excluded_turn > needed:
            return self.recorded
        amended = {*self.recorded.amended, "excluded_by_hand"}
        in_order = tuple(reason for reason in columns.AMENDMENTS if reason in amended)
        return self.recorded.model_copy(update={"amended": in_order})


def stored_lineups(
    experiment: StoredExperiment, first: int = 0, last: int = 2**63 - 1
) -> list[StoredLineup]:
    """All of them, or those with ids from `first` to `last`."""
    which = {"experiment": experiment.id, "first": first, "last": last}
    closed = experiment.state == "closed"
    return [
        StoredLineup(
            r.id,
            r.revision,
            r.stopped_after,
            r.excluded_turn,
            r.data_key,
            LineupInfo(**r._mapping, closed=closed or bool(r.retired_at)),
        )
        for r in experiment.db.execute(_LINEUPS, which)
    ]


def stored_responses(experiment: StoredExperiment, lineups: Sequence[StoredLineup]) -> Tidy:
    """The export's rows for these lineups, by lineup and then by arrival."""
    study, view, infos = experiment.study, RESPONSES.c, [lineup.info for lineup in lineups]
    ids = sa.literal(f"{{{','.join(str(one.id) for one in lineups)}}}").cast(ARRAY(sa.BigInteger))
    # A binary search. As it needs `lineup_id` alone, a filter on lineups comes before the ranking.
    place = sa.func.width_bucket(view.lineup_id, ids) - 1
    has = experiment.db.execute(_COLUMNS, {"experiment": experiment.id}).one()

    def by_lineup(named: dict[str, pa.Array]) -> dict[str, Column]:
        return {name: Lookup(cells, place) for name, cells in named.items()}

    own = (*columns.ANSWER, *columns.STANDING, *["arm"] * bool(study.arms))
    identity = {
        "lineup": pa.array([info.name for info in infos], TEXT),
        "panels": pa.array([info.panels for info in infos], INTEGER),
        "role": pa.array([info.role for info in infos], TEXT),
        "data_key": pa.array([lineup.data_key for lineup in lineups], TEXT),
    }
    described = describing_columns(infos, factor_types(has.factors), {*columns.FIXED, *own})
    measured = {
        columns.PAGE + name: view.measurements[name].astext.cast(SQL_TYPES[kind])
        for name, kind in _MEASUREMENTS.items()
    }
    personal = {
        columns.PERSONAL + question.name: view.personal_answers[question.name].astext
        for question in study.page.questions
    }
    rows = sa.select().select_from(RESPONSES).where(view.lineup_id == sa.any_(ids))
    return Tidy(
        experiment.db,
        rows.order_by(view.lineup_id, view.response_id),
        {name: view[name] for name in own}
        | by_lineup(identity | described)
        | {name: view[name] for name in columns.TRIAL}
        | measured
        | personal
        | by_lineup(_rules(study, infos, has)),
    )


def _rules(study: Study, infos: Sequence[LineupInfo], has: sa.Row[Any]) -> dict[str, pa.Array]:
    """How each lineup is analysed, so that an export gives the same results again."""
    rules = {
        "fresh_nulls": pa.array([info.fresh_nulls for info in infos], BOOLEAN),
        "evaluations_wanted": pa.array([info.evaluations_wanted for info in infos], INTEGER),
        "experiment_closed": pa.array([info.closed for info in infos], BOOLEAN),
        "amended": pa.array([";".join(info.amended) for info in infos], TEXT),
        "simulated": pa.repeat(study.simulated, len(infos)),
    }
    if has.picks_unknown:
        rules[columns.UNKNOWN_PICKS] = pa.array([info.picks_unknown for info in infos], BOOLEAN)
    for name, field in columns.SETTINGS.items():
        rules[name] = pa.array([getattr(study.analysis, field)] * len(infos), _SETTINGS[field])
    if has.targets:
        rules[NAMED_TARGETS] = pa.array([named_text(info.targets) for info in infos], TEXT)
    return rules
