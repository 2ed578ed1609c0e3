"""What observers and platforms send, as JSON or as a form."""

from typing import Annotated, Any

from flask import g
from pydantic import BeforeValidator, Field, StringConstraints, WithJsonSchema

from oddplot.definition.page import Measurements, Milliseconds
from oddplot.definition.platform import ExternalId
from oddplot.panel_numbers import panel_numbers
from oddplot.spec import Label, Spec, Text
from oddplot.web.bodies import JsonRequest

MAX_PANELS = 36

_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
_MEANT_WHEN_EMPTY = ("choice", "external_id")


class ObserverRequest(JsonRequest):
    def get_json(self, force: bool = False, silent: bool = False, cache: bool = True) -> Any:
        # curl labels JSON as a form unless it is told otherwise.
        is_form = self.mimetype in _FORMS and not self.get_data().lstrip().startswith(b"{")
        document = self._form_fields() if is_form else super().get_json()
        # A survey tool sends a field that it has no value for as empty text.
        g.document = {k: v for k, v in document.items() if v != "" or k in _MEANT_WHEN_EMPTY}
        return g.document

    def _form_fields(self) -> dict[str, Any]:
        """A repeated field is a list, and `answers.age` is the field `age` of `answers`."""
        plain: dict[str, Any] = {}
        nested: dict[str, dict[str, Any]] = {}
        for key, values in self.form.lists():
            outer, dot, inner = key.partition(".")
            fields, name = (nested.setdefault(outer, {}), inner) if dot else (plain, key)
            fields[name] = values[0] if len(values) == 1 else values
        return plain | nested


def request_body(model: type[Spec]) -> dict[str, Any]:
    """For the API's documentation."""
    schema = {"schema": {"$ref": f"#/components/schemas/{model.__name__}"}}
    return {"required": True, "content": {"application/json": schema, _FORMS[0]: schema}}


def _picks(choice: object) -> list[int]:
    picks = panel_numbers(choice)
    if max(picks, default=0) > MAX_PANELS:
        raise ValueError(f"names panel {max(picks)}, but a lineup has {MAX_PANELS} at most")
    return picks


_PANEL = {"type": "integer", "minimum": 1, "maximum": MAX_PANELS}
_LIST = {"type": "array", "items": _PANEL, "uniqueItems": True}
Choice = Annotated[
    list[int],
    BeforeValidator(_picks),
    WithJsonSchema({"anyOf": [_LIST, _PANEL, {"type": "string", "examples": ["3,7"]}]}),
]
Values = Annotated[
    dict[Label, Annotated[str, StringConstraints(max_length=2000, pattern=r"^[^\x00]*$")]],
    Field(default_factory=dict, max_length=50),
]
Flat = Annotated[bool, Field(description="Reply without nesting, for survey tools.")]


class Identity(Spec):
    external_id: ExternalId
    """The platform's id for this person."""
    signature: Label | None = None
    """Where the study asks for signed ids."""
    prolific_token: Text | None = None
    """Where the study asks for Prolific's signed arrival."""
    parameters: Values
    """The values of the study's `platform.keep_parameters`."""


class Arrival(Identity):
    consent_version: Label | None = None
    answers: Values
    """To the study's `page.questions`, by name."""
    flat: Flat = False


class Answer(Measurements):
    choice: Choice
    """The panels picked."""
    response_ms: Milliseconds
    confidence: Label | None = None
    """A label or a number."""
    reason: Text | None = None
    token: Label | None = None
    """In place of the Authorization header."""
    flat: Flat = False
