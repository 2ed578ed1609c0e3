"""Lists, a page at a time."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, Select, func, select

from oddplot.spec import Spec


class Paging(Spec):
    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0


class Page[Model: BaseModel](BaseModel):
    items: list[Model]
    total: int
    next_offset: int | None
    """The `offset` of the next page; null on the last."""


def fetch_page[Model: BaseModel](
    db: Connection,
    query: Select[*tuple[Any, ...]],
    paging: Paging,
    item: Callable[..., Model],
    skipped: int = 0,
    total: int | None = None,
) -> Page[Model]:
    """A caller who knows the `total` may give a query that has `skipped` the first rows."""
    rows = db.execute(query.limit(paging.limit).offset(paging.offset - skipped)).mappings().all()
    end = paging.offset + len(rows)
    if total is None:
        # Counting runs the query again, which a last page makes needless.
        count = select(func.count()).select_from(query.order_by(None).subquery())
        total = end if 0 < len(rows) < paging.limit else db.execute(count).scalar_one()
    items = [item(**row) for row in rows]
    return Page(items=items, total=total, next_offset=end if end < total else None)
