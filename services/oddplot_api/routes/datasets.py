"""Uploading, listing and deleting data sets."""

from flask import Response
from pydantic import BaseModel

from oddplot.store import inputs
from oddplot.store.database import snapshot, transaction
from oddplot.store.inputs import Dataset
from oddplot.store.paging import Page, Paging
from oddplot.tables import ReadOptions
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot.web.uploads import upload_body, uploaded_file

api = blueprint("datasets", security="key")


class DatasetPath(BaseModel):
    id: str


@api.post(
    "/v1/datasets",
    request_body=upload_body("A table: CSV, TSV, xlsx, Parquet or JSON records"),
    responses={201: Dataset},
)
def upload_dataset(query: ReadOptions) -> Response:
    """Upload a table. The same bytes, read the same way, give the same id."""
    data = uploaded_file()
    with transaction() as db:
        return reply(inputs.add_dataset(db, data, query), 201)


@api.get("/v1/datasets", responses={200: Page[Dataset]})
def list_datasets(query: Paging) -> Response:
    """List data sets, newest first."""
    with snapshot() as db:
        return reply(inputs.list_datasets(db, query))


@api.get("/v1/datasets/<id>", responses={200: Dataset})
def get_dataset(path: DatasetPath) -> Response:
    """What was read from a data set."""
    with snapshot() as db:
        return reply(inputs.describe_dataset(db, path.id))


@api.delete("/v1/datasets/<id>", responses={204: None})
def delete_dataset(path: DatasetPath) -> Response:
    """Delete a data set that no lineup uses."""
    with transaction() as db:
        inputs.remove_dataset(db, path.id)
    return Response(status=204)
