"""What a request's key may reach. A route is closed to a limited key unless it says otherwise."""

from collections.abc import Callable

from flask import current_app, g, request
from sqlalchemy import Connection, func, select, union, update
from werkzeug.exceptions import Forbidden

from oddplot.store.database import transaction
from oddplot.store.errors import NotFound
from oddplot.store.keys import Key
from oddplot.store.schema.experiments import experiments
from oddplot.store.schema.inputs import dataset_uses, picture_uses
from oddplot.store.schema.operations import api_keys
from oddplot.store.schema.prolific import recruitments
from oddplot.web.access import READING, require_unlimited

_OF_AN_EXPERIMENT = ("/v1/experiments/<id>", "/studies/<id>")


def for_limited_keys[View: Callable[..., object]](view: View) -> View:
    """Marks a view that itself keeps to what the key reaches."""
    view.__dict__["for_limited_keys"] = True
    return view


def authorize(key: Key) -> None:
    if key.read_only and request.method not in READING:
        raise Forbidden("This key is read-only. Use a read-write key.")
    if str(request.url_rule).startswith(_OF_AN_EXPERIMENT):
        asked = (request.view_args or {})["id"]
        if key.experiments is not None and asked not in key.experiments:
            raise NotFound(f"There is no study {asked!r}.")
        if key.experiments is not None and request.method not in READING and _recruits(asked):
            raise Forbidden(
                "A change could spend money on Prolific. Until the study is closed, it takes a key"
                " that reaches all studies."
            )
    elif not hasattr(current_app.view_functions[str(request.endpoint)], "for_limited_keys"):
        require_unlimited(key)


def has_all_rights(key: Key) -> bool:
    return key.experiments is None and not key.read_only


def require_all_rights() -> None:
    """For whatever uses the server's Prolific account, with its money and its other studies."""
    if not has_all_rights(g.key):
        raise Forbidden("This takes a read-write key that reaches all studies.")


def _recruits(experiment_id: str) -> bool:
    """Raising K, excluding someone or resuming would then buy places."""
    query = select(experiments.c.state).join(recruitments).where(experiments.c.id == experiment_id)
    with transaction() as db:
        return db.scalar(query) not in (None, "closed")


def reachable_inputs(db: Connection) -> set[str] | None:
    """The data sets and pictures of the key's experiments, and its own uploads. None means all."""
    if g.key.experiments is None:
        return None
    used = (
        select(uses.c.id).where(uses.c.experiment_id.in_(g.key.experiments))
        for uses in (dataset_uses, picture_uses)
    )
    uploaded = select(func.unnest(api_keys.c.uploads)).filter_by(id=g.key.id)
    return set(db.scalars(union(uploaded, *used)))


def require_reachable(db: Connection, what: str, input_id: str) -> None:
    if (reach := reachable_inputs(db)) is not None and input_id not in reach:
        raise NotFound(f"There is no {what} {input_id!r}.")


def note_upload(db: Connection, input_id: str) -> None:
    if g.key.experiments is not None:
        uploads = api_keys.c.uploads.concat([input_id])
        db.execute(update(api_keys).filter_by(id=g.key.id).values(uploads=uploads))
