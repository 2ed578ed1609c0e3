"""An experiment's webhooks, and the deliveries of its events."""

import contextlib
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal
from urllib.parse import urlsplit
from uuid import UUID

from pydantic import BaseModel, Field, computed_field
from sqlalchemy import case, func, insert, select, update

from oddplot.definition.webhooks import Webhook, public_addresses
from oddplot.errors import within
from oddplot.store.errors import NotFound
from oddplot.store.experiments import StoredExperiment
from oddplot.store.schema.webhooks import deliveries, webhooks
from oddplot_api.paging import Page, Paging, fetch_page

_D = deliveries.c
_STATE = case(
    (_D.due_at.is_not(None), "waiting"), (_D.error.is_(None), "delivered"), else_="failed"
)
_DELIVERIES = select(deliveries, webhooks.c.url, _STATE.label("state")).join(webhooks)


class Delivery(BaseModel, use_attribute_docstrings=True):
    id: UUID
    type: Literal["observer.finished", "lineup.final", "experiment.finished"]
    data: dict[str, Any]
    """As it is sent, but for the observer's platform id."""
    state: Literal["waiting", "delivered", "failed"]
    attempts: int
    error: str | None
    """Why the last attempt failed."""
    created_at: datetime
    due_at: datetime | None
    delivered_at: datetime | None
    url: str = Field(exclude=True)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def host(self) -> str | None:
        """Of the webhook's address, the rest of which may be a secret."""
        return urlsplit(self.url).hostname


def add(experiment: StoredExperiment, given: Sequence[Webhook]) -> None:
    for index, webhook in enumerate(given):
        # A name that is not known yet may be by the first event, and is checked at each.
        with within(f"webhooks[{index}].url"), contextlib.suppress(OSError):
            public_addresses(str(webhook.url.host))
        row = {"experiment_id": experiment.id, "url": str(webhook.url), "secret": webhook.secret}
        experiment.db.execute(insert(webhooks).values(row))


def list_deliveries(experiment: StoredExperiment, paging: Paging) -> Page[Delivery]:
    own = _DELIVERIES.where(webhooks.c.experiment_id == experiment.id)
    return fetch_page(experiment.db, own.order_by(_D.created_at.desc()), paging, Delivery)


def send_again(experiment: StoredExperiment, delivery_id: UUID) -> Delivery:
    db = experiment.db
    this = _DELIVERIES.where(webhooks.c.experiment_id == experiment.id, _D.id == delivery_id)
    if (found := db.execute(this).first()) is None:
        raise NotFound("The study has no such delivery.")
    db.execute(update(webhooks).filter_by(id=found.webhook_id).values(gone=False))
    db.execute(update(deliveries).filter_by(id=delivery_id).values(due_at=func.now(), attempts=0))
    return Delivery(**db.execute(this).mappings().one())
