"""Arriving, answering and fetching images."""

from typing import Annotated
from uuid import UUID

from flask import Response
from pydantic import BaseModel, Field

from oddplot.spec import Label, Spec, Text
from oddplot.store import image_cache, sessions
from oddplot.web.app import blueprint
from oddplot.web.bodies import PNG_REPLY, bearer, png_reply, reply

api = blueprint("observers")


class StudyPath(BaseModel):
    code: str


class TrialPath(BaseModel):
    id: UUID


class ImagePath(BaseModel):
    address: str


class Arrival(Spec):
    external_id: Label


class Answer(Spec):
    choice: Annotated[set[Annotated[int, Field(ge=1, le=36)]], Field(max_length=36)]
    response_ms: Annotated[int, Field(ge=0, lt=2**31)]
    confidence: Label | None = None
    reason: Text | None = None


def _state(position: sessions.Position) -> dict[str, object]:
    study = sessions.study_of(position.experiment_id)
    trial = position.trial and {
        "id": position.trial["id"],
        "image_url": image_cache.image_url(position.trial["address"]),
        "panels": len(position.trial["layout"]["rectangles"]),
        **position.trial["layout"],
        "question": position.trial["question"] or study.question,
        "min_picks": study.picks.min,
        "max_picks": study.picks.max,
        "number": position.trial["number"],
        "total": position.trial["total"],
    }
    completion = position.completion and {k: position.completion[k] for k in ("outcome", "code")}
    return {"trial": trial, "completion": completion}


@api.post("/v1/studies/<code>/observers")
def arrive(path: StudyPath, body: Arrival) -> Response:
    """Begin a study, or resume it."""
    position = sessions.arrive(path.code, sessions.Newcomer(body.external_id))
    return reply({"token": position.token, **_state(position)})


@api.post("/v1/trials/<id>/response", security=[{"token": []}])
def respond(path: TrialPath, body: Answer) -> Response:
    """Store an answer, and get the next trial."""
    position = sessions.respond(
        bearer(),
        path.id,
        list(body.choice),
        response_ms=body.response_ms,
        confidence=body.confidence,
        reason=body.reason,
    )
    return reply(_state(position))


@api.get("/images/<address>.png", responses={200: PNG_REPLY})
def get_image(path: ImagePath) -> Response:
    """A trial's image."""
    return png_reply(image_cache.png_at(path.address), "public")
