"""Importing responses that were collected elsewhere."""

from flask import Response

from oddplot.read_options import ResponseOptions
from oddplot.store import imported_responses
from oddplot.store.database import transaction
from oddplot.store.imported_responses import ImportedResponses
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot.web.uploads import upload_body, uploaded_file
from oddplot_api.paths import ExperimentPath

api = blueprint("imported responses", security="key")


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
