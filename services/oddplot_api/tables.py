"""The routes of a tidy table, such as the responses: paged, grouped, or whole as a file."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple

import sqlalchemy as sa
from flask import Response
from flask_openapi import APIBlueprint
from pydantic import AfterValidator, Field, FiniteFloat, RootModel, TypeAdapter, ValidationError

from oddplot.errors import InputError
from oddplot.spec import Label, Spec, Text
from oddplot.store.experiments import StoredExperiment
from oddplot.store.tidy import Column, Tidy
from oddplot.tables.writers import FORMATS
from oddplot.web.bodies import reply
from oddplot_api.context import IdPath, opened
from oddplot_api.downloads import download, file_reply
from oddplot_api.paging import Page, Paging, fetch_page

type Columns = Mapping[str, Column]

_Moment = Annotated[
    datetime, AfterValidator(lambda at: at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC))
]
_VALUES: dict[type, tuple[TypeAdapter[Any], str]] = {
    str: (TypeAdapter(str), "text"),
    int: (TypeAdapter(Annotated[int, Field(gt=-(2**63), lt=2**63)]), "a whole number"),
    float: (TypeAdapter(FiniteFloat), "a number"),
    bool: (TypeAdapter(bool), "true or false"),
    datetime: (TypeAdapter(_Moment), "a time such as 2026-05-17T09:30:00Z"),
}
_COMPARISONS: dict[str, Callable[[Column, Any], Column]] = {
    "!=": sa.ColumnElement.is_distinct_from,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}


class TidyRow(RootModel[dict[str, bool | int | float | str | datetime | None]]):
    """Values by column name."""


class RowFilter(Spec):
    where: Annotated[list[Text], Field(max_length=100)] = Field(default_factory=list)
    """Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several values."""


class RowQuery(RowFilter, Paging):
    pass


class GroupQuery(RowQuery):
    by: Annotated[list[Label], Field(max_length=10)] = Field(default_factory=list)
    """The columns to group by. With none, all rows are one group."""


class Stretch(NamedTuple):
    """Consecutive rows of a table."""

    rows: Tidy
    skipped: int = 0
    """How many of the table's rows come before them."""
    total: int | None = None
    """How many the table has, unless these are all."""


def offer_table(
    api: APIBlueprint,
    name: str,
    listing: str,
    rows_of: Callable[[StoredExperiment], Tidy],
    measures: Callable[[Columns], Columns],
    around: Callable[[StoredExperiment, Paging], Stretch] | None = None,
) -> None:
    """Add the table's routes.

    `measures` are what is counted in each group, and `around` finds the rows that hold a page.
    """

    def route(suffix: str, operation: str, summary: str, responses: Any = None) -> Any:
        return api.get(
            f"/v1/experiments/<id>/{name}{suffix}",
            operation_id=operation,
            endpoint=operation,
            summary=summary,
            responses=responses or {200: Page[TidyRow]},
        )

    def list_rows(path: IdPath, query: RowQuery) -> Response:
        with opened(path) as experiment:
            if around and not query.where:
                return _page(around(experiment, query), query)
            return _page(Stretch(filtered(rows_of(experiment), query.where)), query)

    def group_rows(path: IdPath, query: GroupQuery) -> Response:
        with opened(path) as experiment:
            rows = filtered(rows_of(experiment), query.where)
            return _page(Stretch(_grouped(rows, query.by, measures(rows.columns))), query)

    def offer_file(extension: str) -> None:
        media_type, write = FORMATS[extension]

        def export(path: IdPath, query: RowFilter) -> Response:
            with opened(path) as found, filtered(rows_of(found), query.where).read() as rows:
                saved_as = f"{name}-{found.id}.{extension}"
                return download(saved_as, media_type, lambda file: file.writelines(write(rows)))

        summary = f"Download the {name} as {name}.{extension}."
        whole = file_reply(media_type, "The whole table, as it stood at one moment")
        route(f".{extension}", f"export_{name}_{extension}", summary, whole)(export)

    route(listing, f"list_{name}", f"List {name}, with the columns of {name}.csv.")(list_rows)
    route("/groups", f"group_{name}", f"Count and sum the {name} by any columns.")(group_rows)
    for extension in FORMATS:
        offer_file(extension)


def filtered(rows: Tidy, conditions: Sequence[str]) -> Tidy:
    """Keep the rows that meet each `COLUMN=VALUE`, or !=, <, <=, >, >=.

    Several `=` on one column allow any of their values. An empty value stands for missing.
    """
    if not conditions:
        return rows
    source, allowed = rows.source, defaultdict(list)
    names = "|".join(map(re.escape, sorted(rows.columns, key=len, reverse=True)))
    for condition in conditions:
        if not (parts := re.fullmatch(f"({names})(!=|<=|>=|<|>|=)(.*)", condition, re.DOTALL)):
            raise _unknown(rows, f"{condition!r} is not like COLUMN=VALUE", "where")
        name, sign, text = parts.groups()
        column = rows.columns[name]
        if column.type.python_type is str:
            column = sa.func.nullif(column, "", type_=sa.Text)
        value = _value(name, column, text) if text or sign not in ("=", "!=") else None
        if sign == "=":
            allowed[name].append(column == value)
        else:
            source = source.where(_COMPARISONS[sign](column, value))
    source = source.where(*(sa.or_(*any_of) for any_of in allowed.values()))
    return Tidy(rows.db, source, rows.columns)


def _grouped(rows: Tidy, by: Sequence[str], measures: Columns) -> Tidy:
    """One row for each combination of the `by` columns."""
    for name in by:
        if name not in rows.columns:
            raise _unknown(rows, f"there is no column {name!r}", "by")
    keys = {name: rows.columns[name] for name in by}
    source = rows.source.order_by(None).group_by(*keys.values()).order_by(*keys.values())
    renamed = {f"by_{name}" if name in measures else name: key for name, key in keys.items()}
    return Tidy(rows.db, source, {**renamed, **measures})


def _page(stretch: Stretch, paging: Paging) -> Response:
    rows, skipped, total = stretch

    def named(**cells: Any) -> TidyRow:
        return TidyRow(dict(zip(rows.columns, cells.values(), strict=True)))

    return reply(fetch_page(rows.db, rows.query, paging, named, skipped, total))


def _value(name: str, column: Column, text: str) -> Column:
    adapter, expected = _VALUES[column.type.python_type]
    try:
        return sa.literal(adapter.validate_python(text), column.type)
    except ValidationError, OverflowError:
        raise InputError(f"{name} takes {expected}, not {text!r}", "where") from None


def _unknown(rows: Tidy, fault: str, field: str) -> InputError:
    return InputError(f"{fault}; the columns are {', '.join(rows.columns)}", field)
