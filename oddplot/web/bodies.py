"""Reading a request's body, and writing a reply's."""

from typing import Any, Literal

from flask import Request, Response, g, request
from pydantic import BaseModel
from pydantic_core import from_json, to_json
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from oddplot.errors import LimitError
from oddplot.spec import MAX_VALUES

MAX_JSON_BYTES = 32 * 2**20


class JsonRequest(Request):
    """What a view's `body` is read from: JSON, whatever the Content-Type says."""

    def get_data(self, *args: Any, **options: Any) -> Any:
        data = super().get_data(*args, **options)
        # Werkzeug cuts a body of no stated length off at the limit, and says nothing.
        if self.content_length is None and len(data) == self.max_content_length:
            raise RequestEntityTooLarge
        return data

    def get_json(self, force: bool = False, silent: bool = False, cache: bool = True) -> Any:
        self.max_content_length = min(self.max_content_length or MAX_JSON_BYTES, MAX_JSON_BYTES)
        data = self.get_data()
        # Before parsing, which can take far more memory. Each value follows one of these marks.
        if sum(map(data.count, b",[{")) > MAX_VALUES:
            raise LimitError(f"the body holds over {MAX_VALUES:,} values")
        try:
            g.document = from_json(data, allow_inf_nan=False)
        except ValueError as error:
            raise BadRequest(f"The body is not valid JSON: {error}.") from None
        if not isinstance(g.document, dict):
            raise BadRequest("The body should be a JSON object.")
        return g.document


def bearer() -> str:
    """The credential in the Authorization header; empty if there is none."""
    scheme, _, credential = str(request.environ.get("HTTP_AUTHORIZATION", "")).partition(" ")
    return credential.strip() if scheme.lower() == "bearer" else ""


def reply(body: BaseModel | dict[str, object], status: int = 200) -> Response:
    # Passed through, the bytes go out in one write; otherwise the server would stream them.
    return Response(to_json(body), status, content_type="application/json", direct_passthrough=True)


PNG_REPLY = {"description": "An image that never changes", "content": {"image/png": {}}}


def png_reply(png: bytes, cache: Literal["public", "private"]) -> Response:
    headers = {"Cache-Control": f"{cache}, max-age=31536000, immutable"}
    response = Response(png, mimetype="image/png", headers=headers, direct_passthrough=True)
    response.add_etag()
    response.make_conditional(request)
    return response
