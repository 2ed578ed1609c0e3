"""Where the two services meet: in one API reference, and behind one port."""

import sys
from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask_openapi import OpenAPI
from werkzeug import Response
from werkzeug.wsgi import ClosingIterator

import oddplot_api.app
import oddplot_responses.app
from oddplot_api.examples import add_examples

OBSERVER_PATHS = ("/v1/trials/", "/v1/studies/", "/images/", "/s/", "/static/")
SHORT_TURN_SECONDS = 0.001


def researcher_api() -> OpenAPI:
    """Its reference describes the observers' calls too."""
    researchers, observers = oddplot_api.app.create_app(), oddplot_responses.app.create_app()
    researchers.paths |= observers.paths
    researchers.components_schemas |= observers.components_schemas
    add_examples(researchers)
    return researchers


def both_services() -> WSGIApplication:
    return _observers_or(_giving_way(researcher_api()))


def _giving_way(app: WSGIApplication) -> WSGIApplication:
    """Threads take shorter turns while this app is at work, and only then, as short ones cost.

    An observer's request waits for a turn, several times over, behind a researcher's long one.
    """
    usual, at_work = sys.getswitchinterval(), list[None]()

    def leave() -> None:
        at_work.pop()
        if not at_work:
            sys.setswitchinterval(usual)

    def handle(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        at_work.append(None)
        sys.setswitchinterval(SHORT_TURN_SECONDS)
        return ClosingIterator(app(environ, start_response), leave)

    return handle


def observers_only() -> WSGIApplication:
    """For the local network. It names no study, because a study's link is what lets one in."""
    page = Path(__file__).with_name("welcome.html").read_bytes()

    def welcome(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        status = 200 if environ["PATH_INFO"] == "/" else 404
        return Response(page, status, mimetype="text/html")(environ, start_response)

    return _observers_or(welcome)


def _observers_or(others: WSGIApplication) -> WSGIApplication:
    observers = oddplot_responses.app.create_app()

    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        app = observers if environ["PATH_INFO"].startswith(OBSERVER_PATHS) else others
        return app(environ, start_response)

    return route
