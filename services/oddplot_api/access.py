"""Who may call what. A route is closed unless it is listed here as public."""

from flask import request
from werkzeug.exceptions import Forbidden

from oddplot.store import keys
from oddplot.store.database import transaction
from oddplot.store.errors import NotAllowed
from oddplot.web.bodies import bearer

_PUBLIC_BLUEPRINTS = {"health", "openapi", "swagger"}
_READING = {"GET", "HEAD", "OPTIONS"}


def require_key() -> None:
    if request.url_rule is None or request.blueprint in _PUBLIC_BLUEPRINTS:
        return
    if not (secret := bearer()):
        raise NotAllowed("key-required", "Send an API key as `Authorization: Bearer KEY`.")
    with transaction() as db:
        key = keys.find(db, secret)
    if key is None:
        raise NotAllowed("key-unknown", "This API key is unknown or has been revoked.")
    if key.read_only and request.method not in _READING:
        raise Forbidden("This key is read-only. Use a read-write key.")
