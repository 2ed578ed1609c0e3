"""Puts the response service together."""

from flask import Response
from flask_openapi import OpenAPI

from oddplot.web.app import make_app
from oddplot_responses import observer_api

MAX_BODY_BYTES = 256 * 2**10

_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Expose-Headers": "Retry-After",
    "Access-Control-Max-Age": "86400",
    "X-Content-Type-Options": "nosniff",
}


def create_app() -> OpenAPI:
    app = make_app(__name__, max_body_bytes=MAX_BODY_BYTES, docs=False)
    app.register_api(observer_api.api)
    app.after_request(_add_headers)
    return app


def _add_headers(response: Response) -> Response:
    response.headers.extend(_HEADERS)
    return response
