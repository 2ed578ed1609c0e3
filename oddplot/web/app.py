"""A Flask app with what every service needs: problem documents, health checks, a spec."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any, NoReturn

from flask import Response, g, request
from flask_openapi import APIBlueprint, OpenAPI
from pydantic import ValidationError
from sqlalchemy import select

from oddplot.spec import as_input_error
from oddplot.store.database import transaction
from oddplot.store.errors import NotFound
from oddplot.web import problems
from oddplot.web.access import require_key, require_unlimited
from oddplot.web.bodies import JsonRequest, reply
from oddplot.web.observability import metrics, observed

_PROBLEM = {"schema": {"$ref": "#/components/schemas/Problem"}}
_ERRORS: dict[Any, Any] = {
    status: {"description": meaning, "content": {problems.MEDIA_TYPE: _PROBLEM}}
    for status, meaning in {
        "422": "Bad input; `errors` names each field",
        "default": "Any other problem; `type` tells which",
    }.items()
} | {key: {"description": "The address or the headers are too long"} for key in ("414", "431")}
_BEARER = {"type": "http", "scheme": "bearer"}


def blueprint(name: str, security: str | None = None) -> APIBlueprint:
    """A group of routes, listed under `name` in the API's documentation."""
    return APIBlueprint(
        name,
        __name__,
        abp_tags=[{"name": name}],
        abp_security=[{security: []}] if security else None,
        abp_responses=_ERRORS,
        operation_id_callback=lambda *, name, **_: name,
    )


class _App(OpenAPI):
    def ensure_sync(self, func: Callable[..., Any]) -> Callable[..., Any]:
        """No view is async, and Flask would look into that for each request."""
        return func


def make_app(
    name: str, *, max_body_bytes: int, docs: bool, headers: Sequence[tuple[str, str]] = ()
) -> OpenAPI:
    app = _App(
        name,
        info={"title": "oddplot", "version": version("oddplot")},
        security_schemes={
            "key": {**_BEARER, "description": "A researcher's API key"},
            "token": {**_BEARER, "description": "The token that an observer got on arrival"},
        },
        validation_error_model=problems.Problem,
        validation_error_callback=_refuse,
        doc_prefix="/docs",
        doc_ui=docs,
        static_folder=None,
    )
    app.request_class = JsonRequest
    app.openapi_version = "3.1.0"
    app.config["MAX_CONTENT_LENGTH"] = max_body_bytes
    app.register_error_handler(Exception, problems.from_exception)
    app.before_request(_refuse_nul)
    app.register_api(health)
    always = [*headers, ("X-Content-Type-Options", "nosniff")]
    app.wsgi_app = observed(app.wsgi_app, always)  # type: ignore[method-assign, assignment]
    return app


def _refuse(error: ValidationError) -> NoReturn:
    given = {**request.args, **dict(request.headers), **(request.view_args or {})}
    raise as_input_error(error, g.get("document", given))


def _refuse_nul() -> None:
    if "\x00" in request.path:
        raise NotFound("There is nothing at this address.")


health = blueprint("health")


@health.get("/healthz", responses={200: {"description": "The process is running"}})
def is_alive() -> Response:
    """Is the service running?"""
    return reply({"status": "ok"})


@health.get("/readyz", responses={200: {"description": "Requests can be served"}})
def is_ready() -> Response:
    """Can it reach PostgreSQL? It serves without Redis."""
    with transaction() as db:
        db.execute(select(1))
    return reply({"status": "ok"})


@health.get(
    "/metrics",
    security=[{"key": []}],
    responses={200: {"description": "Prometheus metrics", "content": {"text/plain": {}}}},
)
def get_metrics() -> Response:
    """Request times and waiting jobs, for Prometheus."""
    require_unlimited(require_key())
    return Response(metrics(), content_type="text/plain; version=0.0.4; charset=utf-8")
