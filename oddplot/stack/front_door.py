"""Both services behind one port."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import oddplot_api.app
import oddplot_responses.app

OBSERVER_PATHS = ("/v1/trials/", "/v1/studies/", "/images/", "/s/", "/static/")


def create_app() -> WSGIApplication:
    researchers = oddplot_api.app.create_app()
    observers = oddplot_responses.app.create_app()

    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        app = observers if environ["PATH_INFO"].startswith(OBSERVER_PATHS) else researchers
        return app(environ, start_response)

    return route
