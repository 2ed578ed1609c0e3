"""Making, listing and revoking API keys."""

from typing import Annotated

from flask import Response
from pydantic import BaseModel, Field

from oddplot.spec import Label, Spec
from oddplot.store import keys
from oddplot.store.database import transaction
from oddplot.store.paging import Page, Paging
from oddplot.web.app import blueprint
from oddplot.web.bodies import reply

api = blueprint("keys", security="key")


class KeyRequest(Spec):
    name: Label = "unnamed"
    read_only: bool = False


class KeyPath(BaseModel):
    id: Annotated[int, Field(ge=1, lt=2**53)]


@api.post("/v1/keys", responses={201: keys.NewKey})
def make_key(body: KeyRequest) -> Response:
    """Make a key. Its secret is in this reply only."""
    with transaction() as db:
        return reply(keys.make(db, body.name, read_only=body.read_only), 201)


@api.get("/v1/keys", responses={200: Page[keys.Key]})
def list_keys(query: Paging) -> Response:
    """List keys, without their secrets."""
    with transaction() as db:
        return reply(keys.list_keys(db, query))


@api.delete("/v1/keys/<id>", responses={204: None})
def revoke_key(path: KeyPath) -> Response:
    """Revoke a key."""
    with transaction() as db:
        keys.revoke(db, path.id)
    return Response(status=204)
