"""Uploaded pictures, which are stored only once cleaned."""

import io
from collections.abc import Collection
from contextlib import AbstractContextManager, closing, nullcontext

from psycopg2.errors import UniqueViolation
from sqlalchemy import Connection, delete, exists, select

from oddplot.layout import Layout
from oddplot.pictures import CleanPicture, clean, picture_id
from oddplot.store.errors import Conflict, NotFound
from oddplot.store.inputs import stored_layout, stored_png
from oddplot.store.schema.inputs import picture_uses, pictures

_ALONE = nullcontext()
_COPY = "copy pictures (id, png, layout) from stdin (format binary)"
_COPY_START, _COPY_END = b"PGCOPY\n\xff\r\n" + bytes(9), b"\xff\xff"


class Picture(Layout):
    id: str
    new: bool
    """False if the same bytes were uploaded before."""


def add(db: Connection, data: bytes, turn: AbstractContextManager[object] = _ALONE) -> Picture:
    """Threads that share `db` pass one lock as `turn`, and clean their pictures side by side."""
    digest = picture_id(data)
    with turn:
        if layout := stored_layout(db, digest):
            return Picture(id=digest, new=False, **dict(layout))
    picture = clean(data)
    with turn:
        return Picture(id=digest, new=_store(db, digest, picture), **dict(picture.layout))


def _store(db: Connection, digest: str, picture: CleanPicture) -> bool:
    """False if someone has just stored it. INSERT would spell the bytes out in hexadecimal."""
    fields = digest.encode(), picture.png, picture.layout.model_dump_json().encode()
    row = len(fields).to_bytes(2) + b"".join(len(field).to_bytes(4) + field for field in fields)
    try:
        with db.begin_nested(), closing(db.connection.cursor()) as cursor:
            cursor.copy_expert(_COPY, io.BytesIO(_COPY_START + row + _COPY_END), 2**20)
    except UniqueViolation:
        return False
    return True


def png_of(db: Connection, digest: str) -> bytes:
    if not (png := stored_png(db, digest)):
        raise NotFound(f"There is no picture {digest!r}.")
    return png


def remove(db: Connection, digest: str) -> None:
    if not remove_unused(db, [digest]):
        png_of(db, digest)
        raise Conflict("picture-in-use", "A lineup shows this picture. Delete its study.")


def remove_unused(db: Connection, among: Collection[str] | None = None) -> int:
    """Delete the pictures that no lineup shows, and return how many there were."""
    unused = select(pictures.c.id).where(~exists().where(picture_uses.c.id == pictures.c.id))
    if among is not None:
        unused = unused.where(pictures.c.id.in_(among))
    # The locks wait for any experiment that is being made of one, and the second look sees that.
    locked = db.scalars(unused.order_by(pictures.c.id).with_for_update()).all()
    doomed = pictures.c.id.in_(unused.where(pictures.c.id.in_(locked)).correlate(None))
    return db.execute(delete(pictures).where(doomed)).rowcount
