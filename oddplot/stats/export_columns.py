"""Lineups and results as the columns of a tidy table."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa
from pydantic import BaseModel

from oddplot.panel_numbers import NAMED_TARGETS, named_text
from oddplot.stats import columns
from oddplot.stats.lineup import Factors, Facts, LineupInfo
from oddplot.stats.results import METHODS, LineupResult
from oddplot.tables.names import plain_name

TEXT, INTEGER, NUMBER, BOOLEAN = pa.string(), pa.int64(), pa.float64(), pa.bool_()


def factor_types(factors: Iterable[Factors]) -> dict[str, pa.DataType]:
    """Each factor of these lineups: booleans or numbers if all its levels are, otherwise text."""
    levels = defaultdict(list)
    for lineup in factors:
        for name, level in lineup.items():
            levels[name].append(level)
    return {name: _level_type(own) for name, own in levels.items()}


def describing_columns(
    lineups: Sequence[LineupInfo | LineupResult],
    factors: Mapping[str, pa.DataType],
    taken: Collection[str],
) -> dict[str, pa.Array]:
    """A column for each factor and fact, named so that none clashes."""
    described: dict[str, pa.Array] = {}
    used = set(taken)
    for factor, kind in factors.items():
        name = factor
        # Only a factor called exactly `design` groups lineups for α, but readers ignore case.
        if plain_name(name).startswith(columns.PREFIXES) or plain_name(name) == "design" != name:
            name = columns.FACTOR + name
        while plain_name(name) in used:
            name = columns.FACTOR + name
        used.add(plain_name(name))
        levels = [lineup.factors.get(factor) for lineup in lineups]
        if kind == TEXT:
            levels = [None if level is None else columns.factor_text(level) for level in levels]
        described[name] = pa.array(levels, kind)
    for fact, kind in _FACTS.items():
        name = columns.FACT + fact if fact in used else fact
        described[name] = pa.array([getattr(lineup.facts, fact) for lineup in lineups], kind)
    return described


def result_table(results: Sequence[LineupResult]) -> pa.Table:
    """One row a lineup. Lists are joined by `;`, and each method's p-value has its own column."""

    def field(name: str, kind: pa.DataType) -> dict[str, pa.Array]:
        return {name: pa.array([getattr(result, name) for result in results], kind)}

    def joined(name: str, lists: Sequence[Sequence[Any]]) -> dict[str, pa.Array]:
        return {name: pa.array([";".join(map(columns.factor_text, xs)) for xs in lists], TEXT)}

    table: dict[str, pa.Array] = {
        **field("name", TEXT),
        **field("role", TEXT),
        **field("panels", INTEGER),
        **joined("data_panel", [result.data_panel for result in results]),
        **field("evaluations", INTEGER),
        **field("picks", NUMBER),
        **{
            str(method): pa.array([result.p_values[method] for result in results], NUMBER)
            for method in METHODS
        },
    }
    for name, kind in _VERDICT.items():
        table |= field(name, kind)
    for name in ("holm", "benjamini_hochberg"):
        table[name] = pa.array([r.adjusted and getattr(r.adjusted, name) for r in results], NUMBER)
    table |= joined("amended", [result.amended for result in results])
    table |= joined("panel_picks", [result.panel_picks for result in results])
    table |= joined("data_panel_picks", [[d.picks for d in r.by_data_panel] for r in results])
    table |= joined("data_panel_ranks", [[d.rank for d in r.by_data_panel] for r in results])
    for name, kind in _REACH.items():
        table |= field(name, kind)
    if any(result.targets for result in results):
        table[NAMED_TARGETS] = pa.array([named_text(r.targets) for r in results], TEXT)
    factors = factor_types(result.factors for result in results)
    return pa.table(table | describing_columns(results, factors, [*table, "simulated"]))


def field_types(model: type[BaseModel]) -> dict[str, pa.DataType]:
    """Of a model whose fields are all optional."""
    kinds = {"string": TEXT, "integer": INTEGER, "number": NUMBER, "boolean": BOOLEAN}
    fields = model.model_json_schema()["properties"]
    return {name: kinds[schema["anyOf"][0]["type"]] for name, schema in fields.items()}


def _level_type(levels: Sequence[Any]) -> pa.DataType:
    kinds = set(map(type, levels))
    if kinds == {bool}:
        return BOOLEAN
    if kinds <= {int, float} and all(abs(n) <= 2**53 for n in levels if isinstance(n, int)):
        return NUMBER if float in kinds else INTEGER
    return TEXT


_FACTS = field_types(Facts)
_VERDICT = {
    "alpha": NUMBER,
    "alpha_source": TEXT,
    "p_value": NUMBER,
    "method": TEXT,
    "level": NUMBER,
    "basis": TEXT,
    "approximate_nulls": BOOLEAN,
    "final": BOOLEAN,
    "significant": BOOLEAN,
    "evaluations_wanted": INTEGER,
    "stopped_early": BOOLEAN,
    "evaluations_saved": INTEGER,
    "fresh_nulls": BOOLEAN,
}
_REACH = {"least_p_value": NUMBER, "data_found": BOOLEAN, "explanation": TEXT}
