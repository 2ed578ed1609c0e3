"""Puts the response service together."""

from functools import partial

from flask import Flask, Response
from flask_openapi import OpenAPI

from oddplot.web.app import make_app
from oddplot_responses import observer_api, page
from oddplot_responses.requests import ObserverRequest

MAX_BODY_BYTES = 256 * 2**10

_HEADERS = [("Access-Control-Allow-Origin", "*"), ("Access-Control-Expose-Headers", "Retry-After")]
_PREFLIGHT_HEADERS = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, *",
    "Access-Control-Max-Age": "86400",
}


def create_app() -> OpenAPI:
    app = make_app(__name__, max_body_bytes=MAX_BODY_BYTES, docs=False, headers=_HEADERS)
    app.request_class = ObserverRequest
    app.register_api(observer_api.api)
    app.register_blueprint(page.pages)
    app.make_default_options_response = partial(_preflight, app)  # type: ignore[method-assign]
    return app


def _preflight(app: Flask) -> Response:
    response = Flask.make_default_options_response(app)
    response.headers.extend(_PREFLIGHT_HEADERS)
    return response
