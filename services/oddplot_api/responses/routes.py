"""Reading responses, and importing those collected elsewhere."""

from flask import Response, request

from oddplot.read_options import ResponseOptions
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot_api.context import IdPath, opened
from oddplot_api.responses import importing
from oddplot_api.responses.queries import response_measures, response_rows, responses_around
from oddplot_api.tables import offer_table
from oddplot_api.uploads import upload_body, uploaded_file

api = blueprint("responses", security="key")
offer_table(api, "responses", "", response_rows, response_measures, responses_around)


@api.post(
    "/v1/experiments/<id>/responses",
    request_body=upload_body(
        "A table with the columns observer, lineup and choice. A form may add a table of `lineups`",
        "lineups",
    ),
    responses={200: importing.ImportedResponses},
)
def import_responses(path: IdPath, query: ResponseOptions) -> Response:
    """Import responses collected elsewhere: all of them or none. Safe to repeat."""
    data = uploaded_file("lineups")
    lineups = request.files["lineups"].read() if "lineups" in request.files else None
    with opened(path) as experiment:
        return reply(importing.add(experiment, data, query, lineups))
