"""Responses and results as tidy tables: paged, grouped, or whole as a file."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated

from flask import Response
from pydantic import Field
from sqlalchemy import Connection

from oddplot.spec import Label, Spec, Text
from oddplot.store import exports
from oddplot.store.database import snapshot
from oddplot.store.paging import Page, Paging
from oddplot.store.tidy import Column, Tidy, TidyRow, read
from oddplot.tables.writers import FORMATS
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot_api.paths import ExperimentPath

api = blueprint("exports", security="key")

Rows = Callable[[Connection, str], Tidy]


class RowFilter(Spec):
    where: Annotated[list[Text], Field(max_length=100)] = Field(default_factory=list)
    """Such as `status=counted` or `seconds>=2`. Repeat `=` on a column to allow several values."""


class RowQuery(RowFilter, Paging):
    pass


class GroupQuery(RowQuery):
    by: Annotated[list[Label], Field(max_length=10)] = Field(default_factory=list)
    """The columns to group by. With none, all rows are one group."""


@api.get("/v1/experiments/<id>/responses/groups", responses={200: Page[TidyRow]})
def group_responses(path: ExperimentPath, query: GroupQuery) -> Response:
    """Count responses, observers and detections by any columns."""
    return _groups(exports.response_rows, exports.response_measures, path, query)


@api.get("/v1/experiments/<id>/results/rows", responses={200: Page[TidyRow]})
def list_results(path: ExperimentPath, query: RowQuery) -> Response:
    """List results, with the columns of results.csv."""
    with snapshot() as db:
        return reply(exports.result_rows(db, path.id).where(query.where).page(db, query))


@api.get("/v1/experiments/<id>/results/groups", responses={200: Page[TidyRow]})
def group_results(path: ExperimentPath, query: GroupQuery) -> Response:
    """Count lineups, verdicts and evaluations by any columns."""
    return _groups(exports.result_rows, exports.result_measures, path, query)


def _groups(
    rows_of: Rows,
    measures: Callable[[Tidy], Mapping[str, Column]],
    path: ExperimentPath,
    query: GroupQuery,
) -> Response:
    with snapshot() as db:
        rows = rows_of(db, path.id).where(query.where)
        return reply(rows.grouped(query.by, measures(rows)).page(db, query))


def _offer_file(
    table: str, parts_of: Callable[[Connection, str], Iterable[Tidy]], extension: str
) -> None:
    media_type, write = FORMATS[extension]

    @api.get(
        f"/v1/experiments/<id>/{table}.{extension}",
        operation_id=f"export_{table}_{extension}",
        summary=f"Download the {table} as {table}.{extension}.",
        responses={200: {"description": "The whole table", "content": {media_type: {}}}},
        endpoint=f"export_{table}_{extension}",
    )
    def export(path: ExperimentPath, query: RowFilter) -> Response:
        with snapshot() as db:
            rows = read(db, (part.where(query.where) for part in parts_of(db, path.id)))
        download = {"Content-Disposition": f'attachment; filename="{table}-{path.id}.{extension}"'}
        return Response(write(rows), mimetype=media_type, headers=download)


for _extension in FORMATS:
    _offer_file("responses", exports.response_parts, _extension)
    _offer_file("results", lambda db, id: [exports.result_rows(db, id)], _extension)
