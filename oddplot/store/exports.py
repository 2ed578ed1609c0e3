"""An experiment's responses and results as tidy tables."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from oddplot.definition.page import Measurements
from oddplot.stats import columns
from oddplot.stats.export_columns import (
    BOOLEAN,
    INTEGER,
    TEXT,
    arrow_type,
    describing_columns,
    result_table,
)
from oddplot.stats.lineup import Facts
from oddplot.stats.settings import AnalysisSettings
from oddplot.store import experiments, results
from oddplot.store.tidy import SQL_TYPES, Column, Tidy, from_arrow, read

RESPONSES_PER_PART = 20_000

_Row = sa.Row[*tuple[Any, ...]]
_VIEW_TYPES: dict[str, sa.types.TypeEngine[Any]] = {
    **dict.fromkeys(("panels", "turn", "detected", "picks_made", "trial", "reloads"), sa.Integer()),
    **dict.fromkeys(("seconds", "server_seconds"), sa.Double()),
    **dict.fromkeys(("issued_at", "received_at"), sa.DateTime(timezone=True)),
}
_VIEW = sa.table(
    "responses",
    *(
        sa.column(name, _VIEW_TYPES.get(name, sa.Text()))
        for name in (*columns.ANSWER, *columns.STANDING, *columns.TRIAL)
    ),
    *(sa.column(name, JSONB()) for name in ("measurements", "personal_answers")),
    *map(sa.column, ("experiment_id", "lineup_id", "response_id")),
    schema="analytics",
)
_LINEUPS = sa.text("""
    select l.id, l.factors, l.facts, l.fresh_nulls, c.wanted, c.held,
        concat_ws(';',
            case when l.k_raised then 'k_raised' end,
            case when x.turn <= c.wanted and x.turn <= coalesce(c.stopped_after, c.wanted)
            then 'excluded_by_hand' end
        ) as amended
    from lineups l
    join coverage c on c.lineup_id = l.id
    left join hand_exclusions x on x.lineup_id = l.id and x.experiment_id = :experiment
    where l.experiment_id = :experiment order by l.id
""")


def response_rows(db: sa.Connection, experiment_id: str) -> Tidy:
    """Every response but previews, by lineup and then by arrival."""
    [whole] = response_parts(db, experiment_id, math.inf)
    return whole


def response_parts(
    db: sa.Connection, experiment_id: str, size: float = RESPONSES_PER_PART
) -> Iterator[Tidy]:
    """The same rows in runs of whole lineups, each with about `size` responses."""
    experiment = experiments.stored(db, experiment_id)
    lineups = db.execute(_LINEUPS, {"experiment": experiment_id}).all()
    described, rules = _lineup_columns(experiment, lineups)
    start, responses = 0, 0
    for end, lineup in enumerate(lineups, 1):
        responses += lineup.held
        if responses >= size or end == len(lineups):
            ids = [row.id for row in lineups[start:end]]
            yield _responses(experiment, ids, described[start:end], rules[start:end])
            start, responses = end, 0


def _lineup_columns(experiment: _Row, lineups: Sequence[_Row]) -> tuple[pa.Table, pa.Table]:
    """What describes each lineup, and the rules by which it is analysed."""
    factors, facts = [row.factors for row in lineups], [Facts(**row.facts) for row in lineups]
    described = describing_columns(factors, facts, columns.FIXED)
    rules = {
        "fresh_nulls": pa.array([row.fresh_nulls for row in lineups], BOOLEAN),
        "evaluations_wanted": pa.array([row.wanted for row in lineups], INTEGER),
        "experiment_closed": pa.repeat(experiment.state == "closed", len(lineups)),
        "amended": pa.array([row.amended for row in lineups], TEXT),
        "simulated": pa.repeat(experiment.study["simulated"], len(lineups)),
    }
    schemas = AnalysisSettings.model_json_schema()["properties"]
    for name, field in columns.SETTINGS.items():
        setting = experiment.study["analysis"][field]
        rules[name] = pa.array([setting] * len(lineups), arrow_type(schemas[field]))
    return pa.table(described), pa.table(rules)


def _responses(experiment: _Row, ids: list[int], described: pa.Table, rules: pa.Table) -> Tidy:
    named = {name: table[name] for table in (described, rules) for name in table.column_names}
    # No factor's name is empty.
    by_lineup, lineup = from_arrow(pa.table({"": ids} | named))
    view = _VIEW.c
    source = (
        sa.select()
        .select_from(_VIEW.join(by_lineup, lineup[""] == view.lineup_id))
        .where(view.experiment_id == experiment.id, view.lineup_id.between(ids[0], ids[-1]))
        .order_by(by_lineup.c.position, view.response_id)
    )
    measured = {
        columns.PAGE + name: view.measurements[name].astext.cast(SQL_TYPES[arrow_type(schema)])
        for name, schema in Measurements.model_json_schema()["properties"].items()
    }
    personal = {
        columns.PERSONAL + question["name"]: view.personal_answers[question["name"]].astext
        for question in experiment.study["page"]["questions"]
    }
    return Tidy(
        source,
        {name: view[name] for name in (*columns.ANSWER, *columns.STANDING)}
        | {name: lineup[name] for name in described.column_names}
        | {name: view[name] for name in columns.TRIAL}
        | measured
        | personal
        | {name: lineup[name] for name in rules.column_names},
    )


def response_frame(db: sa.Connection, experiment_id: str) -> pd.DataFrame:
    """The responses as `read_responses` would give them from the export."""
    frame: pd.DataFrame = read(db, response_parts(db, experiment_id)).read_pandas()
    for name in ("data_panel", "choice"):
        codes, texts = frame[name].factorize()
        picks = [tuple(sorted(map(int, text.split(";")))) if text else () for text in texts]
        frame[name] = pd.Series(picks, dtype=object).to_numpy()[codes]
    return frame


def result_rows(db: sa.Connection, experiment_id: str) -> Tidy:
    current = results.current(db, experiment_id)
    table = result_table(current.lineups)
    rows, named = from_arrow(
        table.append_column("simulated", pa.repeat(current.simulated, len(table)))
    )
    return Tidy(sa.select().select_from(rows).order_by(rows.c.position), named)


def response_measures(rows: Tidy) -> Mapping[str, Column]:
    of = rows.columns
    return {
        "responses": sa.func.count(),
        "observers": sa.func.count(of["observer"].distinct()),
        "lineups": sa.func.count(of["lineup"].distinct()),
        "detections": sa.func.count().filter(of["detected"] == 1),
        "share_detected": sa.func.avg(of["detected"]).cast(sa.Double),
        "median_seconds": sa.func.percentile_cont(0.5).within_group(of["seconds"]).cast(sa.Double),
    }


def result_measures(rows: Tidy) -> Mapping[str, Column]:
    of = rows.columns
    return {
        "lineups": sa.func.count(),
        "lineups_final": sa.func.count().filter(of["final"]),
        "lineups_significant": sa.func.count().filter(of["significant"]),
        "total_evaluations": sa.func.sum(of["evaluations"]).cast(sa.BigInteger),
        "total_saved": sa.func.sum(of["evaluations_saved"]).cast(sa.BigInteger),
        "total_picks": sa.func.sum(of["picks"]),
    }
