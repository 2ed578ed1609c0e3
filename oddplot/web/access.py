"""Checking a researcher's key."""

from flask import request
from werkzeug.exceptions import Forbidden

from oddplot.store import keys
from oddplot.store.database import transaction
from oddplot.store.errors import NotAllowed
from oddplot.web.bodies import bearer
from oddplot.web.throttle import Throttle, caller

FAILED_KEYS_PER_MINUTE = 300

READING = {"GET", "HEAD", "OPTIONS"}
_failures = Throttle(FAILED_KEYS_PER_MINUTE, "wrong keys")
# A key that has worked from an address goes on working while a neighbour there is locked out.
_proven: set[int] = set()


def require_key() -> keys.Key:
    secret = bearer() or _password()
    if not secret:
        raise NotAllowed("key-required", "Send an API key as `Authorization: Bearer KEY`.")
    return key_for(secret)


def key_for(secret: str) -> keys.Key:
    attempt = hash((caller(), secret))
    if attempt not in _proven:
        _failures.check()
    with transaction() as db:
        key = keys.find(db, secret)
    if key is None:
        _failures.count()
        raise NotAllowed("key-unknown", "This API key is unknown or has been revoked.")
    _proven.add(attempt)
    return key


def require_unlimited(key: keys.Key) -> None:
    if key.experiments is not None:
        raise Forbidden("This key is limited to some studies. Use one that reaches them all.")


def _password() -> str | None:
    """For reading only: a browser would also send it with a form that another site submits."""
    login = request.authorization
    return login.password if login and request.method in READING else None
