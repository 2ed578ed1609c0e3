"""Making, listing and revoking keys."""

from sqlalchemy import Connection, func, select, update

from oddplot.errors import InputError
from oddplot.store import keys
from oddplot.store.errors import Conflict, NotFound
from oddplot.store.schema.experiments import experiments
from oddplot.store.schema.operations import api_keys
from oddplot_api.paging import Page, Paging, fetch_page


def make(db: Connection, rights: keys.Rights) -> keys.NewKey:
    named = rights.experiments or []
    known = set(db.scalars(select(experiments.c.id).where(experiments.c.id.in_(named))))
    if unknown := [experiment_id for experiment_id in named if experiment_id not in known]:
        raise InputError(f"there is no study {unknown[0]!r}", "experiments")
    return keys.make(db, rights)


def list_keys(db: Connection, paging: Paging) -> Page[keys.Key]:
    return fetch_page(db, select(api_keys).order_by(api_keys.c.id), paging, keys.Key)


def revoke(db: Connection, key_id: int) -> None:
    db.execute(select(api_keys.c.id).order_by(api_keys.c.id).with_for_update())
    when = func.coalesce(api_keys.c.revoked_at, func.now())
    if not db.execute(update(api_keys).filter_by(id=key_id).values(revoked_at=when)).rowcount:
        raise NotFound(f"There is no key {key_id}.")
    if not db.scalar(keys.FULL_KEY):
        raise Conflict("last-key", "This is the last key with all rights. Make another one first.")
