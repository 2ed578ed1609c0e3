"""Listing, excluding and erasing observers."""

from flask import Response

from oddplot.errors import InputError
from oddplot.spec import Label, Spec
from oddplot.store import observers
from oddplot.store.database import snapshot, transaction
from oddplot.store.observers import ObserverSummary
from oddplot.store.paging import Page, Paging
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply
from oddplot_api.paths import ExperimentPath

api = blueprint("participation", security="key")


class ObserverPath(ExperimentPath):
    observer: str


class ExclusionByHand(Spec):
    reason: Label


class Erasure(Spec):
    """Name the person by one of `observer` and `external_id`."""

    observer: Label | None = None
    external_id: Label | None = None
    withdraw: bool = False
    """Delete their choices too."""


@api.get("/v1/experiments/<id>/observers", responses={200: Page[ObserverSummary]})
def list_observers(path: ExperimentPath, query: Paging) -> Response:
    """List observers by pseudonym, in order of arrival."""
    with snapshot() as db:
        return reply(observers.list_observers(db, path.id, query))


@api.put("/v1/experiments/<id>/observers/<observer>/exclusion", responses={200: ObserverSummary})
def exclude_observer(path: ObserverPath, body: ExclusionByHand) -> Response:
    """Exclude an observer by hand. Their places reopen, and nothing is deleted."""
    with transaction() as db:
        who = observers.called(path.observer)
        return reply(observers.set_exclusion(db, path.id, who, body.reason))


@api.delete("/v1/experiments/<id>/observers/<observer>/exclusion", responses={200: ObserverSummary})
def undo_exclusion(path: ObserverPath) -> Response:
    """Undo an exclusion by hand."""
    with transaction() as db:
        return reply(observers.set_exclusion(db, path.id, observers.called(path.observer), None))


@api.post("/v1/experiments/<id>/erasures", responses={200: ObserverSummary})
def erase_observer(path: ExperimentPath, body: Erasure) -> Response:
    """Erase a person's platform id, free text and personal answers. This cannot be undone."""
    if body.observer and not body.external_id:
        who = observers.called(body.observer)
    elif body.external_id and not body.observer:
        who = observers.known_as(body.external_id)
    else:
        raise InputError("give either this or external_id", "observer")
    with transaction() as db:
        return reply(observers.erase(db, path.id, who, withdraw=body.withdraw))
