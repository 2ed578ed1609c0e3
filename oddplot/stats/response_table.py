"""Results from a table of responses, as `read_responses` gives it."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from functools import cache
from typing import Any, get_args

import numpy as np
import pandas as pd

from oddplot.errors import InputError, within
from oddplot.panel_numbers import NAMED_TARGETS, named_panels
from oddplot.spec import parse
from oddplot.stats import columns
from oddplot.stats.lineup import EVALUATED_ROLES, Facts, LineupInfo, Role
from oddplot.stats.results import LineupResult, analyze
from oddplot.stats.settings import AnalysisSettings
from oddplot.stats.tally import Answer
from oddplot.tables.names import find_column
from oddplot.tables.responses import repeated

_Row = Mapping[Hashable, Any]

_VERBATIM = ("lineup", "design", "data_panel")
_BOOLEANS = {"true": True, "false": False}
_NO_LABEL = r"[\x00-\x1f]|^.{201}"


def analyze_table(
    frame: pd.DataFrame, settings: AnalysisSettings | None = None, evaluations: int | None = None
) -> list[LineupResult]:
    """Each evaluated lineup's result, in the order in which the table first names them.

    `evaluations` is K. It, and whatever `settings` sets, override the table's own columns.
    """
    settings = table_settings(frame, settings)
    if settings.stop_at_lead and columns.UNKNOWN_PICKS in frame:
        raise InputError("needs each answer's panel, which this file lacks", "stop_at_lead")
    answered = table_answers(frame, evaluations, fresh_nulls=settings.method == "worst_case")
    for panels, fresh_nulls in {(lineup.panels, lineup.fresh_nulls) for lineup, _ in answered}:
        settings.check(panels=panels, fresh_nulls=fresh_nulls)
    return analyze(answered, settings)


def table_answers(
    frame: pd.DataFrame, evaluations: int | None = None, *, fresh_nulls: bool = False
) -> list[tuple[LineupInfo, list[Answer]]]:
    """Each evaluated lineup, with the answers that may count."""
    lineups = table_lineups(frame, evaluations, fresh_nulls=fresh_nulls)
    counted = counted_responses(frame, "lineup", "choice", "data_panel")
    picks = counted["choice"].tolist(), counted["data_panel"].tolist()
    given = np.fromiter(map(cache(Answer), *picks, strict=True), object, len(counted))
    answers: defaultdict[Hashable, list[Answer]] = defaultdict(list)
    for name, rows in counted.groupby("lineup").indices.items():
        answers[name] = given[rows].tolist()
    for lineup in lineups:
        if lineup.fresh_nulls and any(len(p) != 1 for a in set(answers[lineup.name]) for p in a):
            raise InputError(
                f"lineup {lineup.name!r} has fresh nulls, so each of its rows needs exactly one"
                " data panel and one pick",
                "choice",
            )
    return [(lineup, answers[lineup.name]) for lineup in lineups]


def counted_responses(frame: pd.DataFrame, *wanted: str) -> pd.DataFrame:
    """These columns of each observer's first answer to a lineup, if it may count, in turn."""
    counts, answers = ~repeated(frame).to_numpy(), frame[list(wanted)]
    if not _uses(frame, "status", columns.STATUSES):
        return answers[counts]
    rows = np.flatnonzero(counts & (frame["status"] == "counted"))
    if "turn" in frame and pd.api.types.is_numeric_dtype(frame["turn"]):
        rows = rows[frame["turn"].to_numpy(float, na_value=np.nan)[rows].argsort(kind="stable")]
    return answers.iloc[rows]


def table_settings(frame: pd.DataFrame, given: AnalysisSettings | None = None) -> AnalysisSettings:
    """The settings that the table's `analysis_` columns state, overridden by those given."""
    settings = given.model_dump(exclude_none=True) if given else {}
    for column, field in columns.SETTINGS.items():
        if field not in settings and column in frame:
            stated = frame[column].dropna().unique().tolist()
            if len(stated) > 1:
                raise InputError(
                    f"holds both {stated[0]} and {stated[1]}; analyse one study at a time",
                    column,
                )
            settings[field] = stated[0] if stated else None
    return parse(AnalysisSettings, settings)


def table_lineups(
    frame: pd.DataFrame, evaluations: int | None = None, *, fresh_nulls: bool = False
) -> list[LineupInfo]:
    """The test and Rorschach lineups. Where no role is stated, no data panel means Rorschach."""
    roles = _uses(frame, "role", get_args(Role))
    factors, facts = factor_columns(frame), _fact_columns(frame)
    moving = _first_disagreements(frame, "data_panel")

    lineups = []
    for row in frame.drop_duplicates("lineup").to_dict("records"):
        row = {
            column: cell if column in _VERBATIM else _plain(cell) for column, cell in row.items()
        }
        role = row["role"] if roles else "test" if row["data_panel"] else "rorschach"
        if role in EVALUATED_ROLES:
            fields = {
                "role": role,
                "factors": _pick(row, factors),
                "facts": _pick(row, facts),
                **_rules(row, evaluations, fresh_nulls),
            }
            with within(f"lineup {row['lineup']!r}"):
                lineups.append(parse(LineupInfo, fields))
    fresh = {lineup.name for lineup in lineups if lineup.fresh_nulls}
    _refuse_any(
        moving[~moving["lineup"].isin(fresh)],
        "data_panel",
        "correct it or, if every evaluation had fresh nulls, choose the method worst_case. If the"
        " same panels were shuffled, set column=detected=YOURS to a column of who found the data",
    )
    if NAMED_TARGETS in frame:
        renamed = _first_disagreements(frame, NAMED_TARGETS)
        remedy = "give each data panel the same name throughout"
        _refuse_any(renamed[~renamed["lineup"].isin(fresh)], "data_panel", remedy)
    return lineups


def factor_columns(frame: pd.DataFrame) -> dict[str, str]:
    """By factor, its column: any other column that is the same throughout each lineup."""
    facts = _fact_columns(frame).values()
    lineup = frame["lineup"].factorize()[0]
    factors = {}
    for column in frame.columns:
        if not (columns.is_ours(column) or column in facts) and _is_label(frame[column]):
            if not _differs_from_first(frame[column], lineup).any():
                factors[column.removeprefix(columns.FACTOR) or column] = column
            elif column == "design":
                remedy = "α is borrowed by design, so give each design's lineup its own name"
                _refuse_any(_first_disagreements(frame, column), column, remedy)
    return factors


def _rules(row: _Row, evaluations: int | None, fresh_nulls: bool) -> dict[str, object]:
    fresh_nulls = fresh_nulls if row.get("fresh_nulls") is None else row["fresh_nulls"] is True
    wanted = evaluations or row.get("evaluations_wanted")
    if wanted is not None and not (isinstance(wanted, int) and wanted > 0):
        raise InputError(f"{wanted!r} is not a whole number above 0", "evaluations_wanted")
    return {
        "name": row["lineup"],
        "panels": row["panels"],
        "data_panels": () if fresh_nulls or row.get("role") == "rorschach" else row["data_panel"],
        "targets": {} if fresh_nulls else named_panels(row.get(NAMED_TARGETS) or ""),
        "fresh_nulls": fresh_nulls,
        "picks_unknown": bool(row.get(columns.UNKNOWN_PICKS)),
        "evaluations_wanted": wanted,
        "closed": row.get("experiment_closed") or False,
        "amended": [reason for reason in columns.AMENDMENTS if reason in str(row.get("amended"))],
    }


def _fact_columns(frame: pd.DataFrame) -> dict[str, str]:
    """A column that only shares a fact's name, such as a difficulty of `easy`, is a factor."""
    found = {}
    names, firsts = frame.columns, frame.drop_duplicates("lineup")
    for fact in columns.FACTS:
        if column := find_column(names, columns.FACT + fact) or find_column(names, fact):
            try:
                for value in firsts[column].dropna().unique().tolist():
                    parse(Facts, {fact: value})
            except InputError:
                continue
            found[fact] = column
    return found


def _uses(frame: pd.DataFrame, column: str, words: Collection[str]) -> bool:
    """Whether the column is ours. One with none of our words is someone else's, and is ignored."""
    if column not in frame or not (known := frame[column].isin(words)).any():
        return False
    if not known.all():
        line, word = next(iter(frame[column][~known].fillna("").items()))
        raise InputError(
            f"row {line} has {word!r}; use one of {', '.join(words)}",
            column,
        )
    return True


def _is_label(values: pd.Series) -> bool:
    """Long or broken text, in the cells or the header, cannot be a factor."""
    if re.search(_NO_LABEL, str(values.name)):
        return False
    return not (pd.api.types.is_string_dtype(values) and values.str.contains(_NO_LABEL).any())


def _differs_from_first(values: pd.Series, lineup: Any) -> pd.Series:
    codes = pd.Series(values.factorize()[0], index=values.index)
    return codes != codes.groupby(lineup).transform("first")


def _first_disagreements(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    differs = _differs_from_first(frame[column], frame["lineup"].factorize()[0])
    return frame.loc[differs, ["lineup", column]].drop_duplicates("lineup")


def _refuse_any(rows: pd.DataFrame, column: str, remedy: str) -> None:
    if len(rows):
        line, name = rows.index[0], rows["lineup"].iloc[0]
        raise InputError(f"row {line} differs from earlier rows of {name!r}; {remedy}", column)


def _pick(row: _Row, named: Mapping[str, str]) -> dict[str, object]:
    cells = {name: row[column] for name, column in named.items()}
    return {name: cell for name, cell in cells.items() if cell != "" and not pd.isna(cell)}


def _plain(value: Any) -> Any:
    """A cell as JSON would hold it. A column with gaps holds its whole numbers as floats."""
    if isinstance(value, str):
        return _BOOLEANS.get(value.lower(), value)
    if isinstance(value, tuple | int):
        return value
    if pd.isna(value):
        return None
    if isinstance(value, float):
        return int(value) if value.is_integer() and abs(value) < 2**53 else value
    return str(value)
