"""Listing responses, and importing those collected elsewhere."""

from flask import Response

from oddplot.read_options import ResponseOptions
from oddplot.store import exports, imported_responses
from oddplot.store.database import snapshot, transaction
from oddplot.store.imported_responses import ImportedResponses
from oddplot.store.paging import Page
from oddplot.store.tidy import TidyRow
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot.web.uploads import upload_body, uploaded_file
from oddplot_api.paths import ExperimentPath
from oddplot_api.routes.exports import RowQuery

api = blueprint("responses", security="key")


@api.get("/v1/experiments/<id>/responses", responses={200: Page[TidyRow]})
def list_responses(path: ExperimentPath, query: RowQuery) -> Response:
    """List responses, with the columns of responses.csv."""
    with snapshot() as db:
        return reply(exports.response_rows(db, path.id).where(query.where).page(db, query))


@api.post(
    "/v1/experiments/<id>/responses",
    request_body=upload_body("A table with the columns observer, lineup and choice"),
    responses={200: ImportedResponses},
)
def import_responses(path: ExperimentPath, query: ResponseOptions) -> Response:
    """Import responses collected elsewhere: all of them or none. Safe to repeat."""
    data = uploaded_file()
    with transaction() as db:
        return reply(imported_responses.add(db, path.id, data, query))
