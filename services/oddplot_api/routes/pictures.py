"""Uploading and deleting researchers' own pictures."""

from flask import Response
from pydantic import BaseModel

from oddplot.errors import within
from oddplot.store import pictures
from oddplot.store.database import snapshot, transaction
from oddplot.web.app import blueprint
from oddplot.web.bodies import PNG_REPLY, png_reply, reply
from oddplot.web.uploads import upload_body, uploaded_file

api = blueprint("pictures", security="key")


class PicturePath(BaseModel):
    id: str


class DeletedPictures(BaseModel):
    deleted: int


@api.post(
    "/v1/pictures",
    request_body=upload_body("A PNG, JPEG or SVG file"),
    responses={201: pictures.Picture},
)
def upload_picture() -> Response:
    """Upload a lineup's image or one panel's. Only its pixels are kept.

    The same bytes give the same id.
    """
    data = uploaded_file()
    with transaction() as db, within("file"):
        return reply(pictures.add(db, data), 201)


@api.get("/v1/pictures/<id>", responses={200: PNG_REPLY})
def get_picture(path: PicturePath) -> Response:
    """The picture as it is stored."""
    with snapshot() as db:
        return png_reply(pictures.png_of(db, path.id), "private")


@api.delete("/v1/pictures/<id>", responses={204: None})
def delete_picture(path: PicturePath) -> Response:
    """Delete a picture that no lineup shows."""
    with transaction() as db:
        pictures.remove(db, path.id)
    return Response(status=204)


@api.delete("/v1/pictures", responses={200: DeletedPictures})
def delete_unused_pictures() -> Response:
    """Delete every picture that no lineup shows."""
    with transaction() as db:
        return reply(DeletedPictures(deleted=pictures.remove_unused(db)))
