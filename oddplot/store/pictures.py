"""Uploaded pictures, which are stored only once cleaned."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext

from sqlalchemy import CompoundSelect, Connection, delete, func, select, text, union
from sqlalchemy.dialects.postgresql import insert

from oddplot.pictures import Findings, decode, encode, picture_id, size_of
from oddplot.store.errors import Conflict, NotFound
from oddplot.store.schema.experiments import lineups
from oddplot.store.schema.inputs import pictures

_ALONE = nullcontext()


class Picture(Findings):
    id: str
    new: bool
    """False if the same bytes were uploaded before. Only a new picture has `notes`."""


def add(db: Connection, data: bytes, turn: AbstractContextManager[object] = _ALONE) -> Picture:
    """Threads that share `db` pass one lock as `turn`, and clean their pictures side by side."""
    digest = picture_id(data)
    with turn:
        png = db.scalar(select(pictures.c.png).where(pictures.c.id == digest))
    notes: list[str] = []
    new = False
    if png is None:
        image, notes = decode(data)
        png = encode(image)
        added = insert(pictures).values(id=digest, png=png).on_conflict_do_nothing()
        with turn:
            new = db.scalar(added.returning(pictures.c.id)) is not None
    width, height = size_of(png)
    return Picture(id=digest, width=width, height=height, new=new, notes=notes)


def png_of(db: Connection, digest: str) -> bytes:
    png = db.scalar(select(pictures.c.png).where(pictures.c.id == digest))
    if png is None:
        raise NotFound(f"There is no picture {digest!r}.")
    return bytes(png)


def used_by(db: Connection, experiment_id: str) -> list[str]:
    return list(db.scalars(_in_use(experiment_id)))


def remove(db: Connection, digest: str) -> None:
    if not remove_unused(db, [digest]):
        png_of(db, digest)
        raise Conflict("picture-in-use", "A lineup shows this picture. Delete its experiment.")


def remove_unused(db: Connection, among: Collection[str] | None = None) -> int:
    """Delete the pictures that no lineup shows, and return how many there were."""
    if among is not None and not among:
        return 0
    # This waits for any experiment that has read a picture and is not yet committed.
    db.execute(text("lock table pictures"))
    unused = select(pictures.c.id)
    if among is not None:
        unused = unused.where(pictures.c.id.in_(among))
    doomed = pictures.c.id.in_(unused.except_(_in_use()))
    return db.execute(delete(pictures).where(doomed)).rowcount


def _in_use(experiment_id: str | None = None) -> CompoundSelect[str]:
    spec = lineups.c.spec
    image = spec["image"].astext
    queries = [
        select(image).where(image.is_not(None)),
        *(
            select(func.json_array_elements_text(spec["panel_images"][kind]))
            for kind in ("data", "nulls")
        ),
    ]
    within = [lineups.c.experiment_id == experiment_id] if experiment_id else []
    return union(*(query.where(*within) for query in queries))
