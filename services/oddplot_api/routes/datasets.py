"""Uploading data sets."""

from flask import Response, request

from oddplot.store import inputs
from oddplot.store.database import transaction
from oddplot.tables import ReadOptions
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply

api = blueprint("datasets", security="key")


@api.post("/v1/datasets", responses={201: inputs.Dataset})
def upload_dataset(query: ReadOptions) -> Response:
    """Upload a table. The same bytes give the same id."""
    with transaction() as db:
        return reply(inputs.add_dataset(db, request.get_data(), query), 201)
