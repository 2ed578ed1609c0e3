"""Puts the researcher's side together from its features: their routes, and their pages."""

import importlib
from pathlib import Path

from flask import Response, g, request
from flask_openapi import OpenAPI

from oddplot.definition.places import MAX_ENTRIES
from oddplot.web.access import require_key
from oddplot.web.app import make_app
from oddplot.web.bodies import MAX_JSON_BYTES
from oddplot_api import rights
from oddplot_api.console import errors, session

MAX_BODY_BYTES = 256 * 2**20

# Any other route is closed, so a new one cannot be left open by mistake.
_PUBLIC_BLUEPRINTS = {"health", "openapi", "swagger", "console"}


def create_app() -> OpenAPI:
    app = make_app(__name__, max_body_bytes=MAX_BODY_BYTES, docs=True)
    for file in sorted(Path(__file__).parent.glob("*/routes.py")):
        app.register_api(importlib.import_module(f"{__package__}.{file.parent.name}.routes").api)
    for file in sorted(Path(__file__).parent.glob("*/pages.py")):
        feature = importlib.import_module(f"{__package__}.{file.parent.name}.pages")
        app.register_blueprint(feature.pages)
    app.register_error_handler(Exception, errors.page_or_problem)
    app.before_request(_guard)
    app.after_request(_keep_private)
    app.config.update(
        # A form may hold a folder of pictures, or a whole definition.
        MAX_FORM_PARTS=MAX_ENTRIES,
        MAX_FORM_MEMORY_SIZE=MAX_JSON_BYTES,
        SWAGGER_CONFIG={
            # Without this, Swagger UI sends the spec's address to an outside validator.
            "validatorUrl": "none",
            # Our examples, ready to send, and each reply's fields in place of made-up values.
            "tryItOutEnabled": True,
            "defaultModelRendering": "model",
        },
    )
    return app


def _guard() -> None:
    if request.url_rule and request.blueprint not in _PUBLIC_BLUEPRINTS:
        g.key = session.current_key() or require_key()
        rights.authorize(g.key)


def _keep_private(response: Response) -> Response:
    response.headers.setdefault("Cache-Control", "no-store")
    return response
