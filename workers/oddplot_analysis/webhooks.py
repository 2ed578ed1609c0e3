"""Announcing results, and sending every event to its webhook until it gets through.

Sending waits on other people's servers, so it has threads of its own and takes no worker's place.
"""

import random
import ssl
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from http import HTTPStatus
from typing import Any

import httpx
from pydantic_core import to_json
from sqlalchemy import Connection, Row, exists, func, select, text, update
from standardwebhooks import Webhook

from oddplot.definition.webhooks import public_addresses
from oddplot.errors import InputError
from oddplot.logs import headline
from oddplot.stats.results import LineupResult
from oddplot.store.database import autocommit, transaction
from oddplot.store.schema.webhooks import deliveries, webhooks

TIMEOUT_SECONDS = 15
SENDERS = 8
# About three days in all.
WAITS = [timedelta(minutes=m) for m in (1 / 12, 0.5, 5, 30, 120, 300, 600, 840, 1200, 1440)]
# Nothing here tells the data panel, because a final lineup can reopen before its event arrives.
_TOLD = {"evaluations", "picks", "p_value", "p_values", "method", "level", "significant", "amended"}

_WAS_FINAL = text("""
    select id from lineups join results on lineup_id = id
    where experiment_id = :experiment and (result ->> 'final')::boolean
""")
_ANY_DUE = text("select exists (select from deliveries where due_at <= now())")
# Each is put off as it is taken, so that it comes up again if this process dies while sending it.
_TAKE = text("""
    update deliveries d set attempts = attempts + 1, due_at = now() + :lease
    from webhooks w
    where w.id = d.webhook_id and d.due_at <= now() and d.id in (
        select distinct on (webhook_id) id from deliveries
        where due_at <= now() and webhook_id <> all (:busy) order by webhook_id, created_at
        limit :free
    )
    returning d.*, w.url, w.secret, (select external_id from observers where id = d.observer_id)
""").bindparams(lease=timedelta(seconds=TIMEOUT_SECONDS + 5))

type Delivery = Row[*tuple[Any, ...]]

_senders = ThreadPoolExecutor(SENDERS)
_sending: dict[int, Future[None]] = {}


def announce_final(db: Connection, experiment_id: str, results: Mapping[int, LineupResult]) -> None:
    """Call this before the results are saved, and in the same transaction."""
    if not db.scalar(select(exists().where(webhooks.c.experiment_id == experiment_id))):
        return
    before = set(db.scalars(_WAS_FINAL, {"experiment": experiment_id}))
    events = [
        ("lineup.final", {"lineup": result.name, **result.model_dump(include=_TOLD)})
        for lineup_id, result in results.items()
        if result.final and lineup_id not in before
    ]
    if events and all(result.final for result in results.values()):
        significant = sum(bool(result.significant) for result in results.values())
        events.append(
            ("experiment.finished", {"lineups": len(results), "significant": significant})
        )
    for event, facts in events:
        db.execute(select(func.announce(experiment_id, event, to_json(facts).decode())))


def send_events() -> None:
    """A backlog goes as fast as its webhook answers, without waiting for the next round."""
    _start_sending()
    while wait(_sending.values(), timeout=0.1, return_when=FIRST_COMPLETED).done:
        _start_sending()


def _start_sending() -> None:
    """One at a time to each webhook, so that a slow one holds up no other."""
    for webhook_id, sender in list(_sending.items()):
        if sender.done():
            del _sending[webhook_id]
            sender.result()
    with autocommit() as db:
        if not db.scalar(_ANY_DUE):
            return
        taken = db.execute(_TAKE, {"free": SENDERS - len(_sending), "busy": list(_sending)}).all()
    for delivery in taken:
        _sending[delivery.webhook_id] = _senders.submit(_deliver, delivery)


def _deliver(delivery: Delivery) -> None:
    reply, error = None, None
    try:
        reply = post(delivery.url, *_signed(delivery))
        error = None if reply.is_success else f"The address answered {reply.status_code}."
    except (InputError, OSError, httpx.HTTPError) as failure:
        error = headline(failure)

    this = update(deliveries).filter_by(id=delivery.id)
    with transaction() as db:
        if not error:
            db.execute(this.values(delivered_at=func.now(), due_at=None, error=None))
        elif reply is not None and reply.status_code == HTTPStatus.GONE:
            db.execute(update(webhooks).filter_by(id=delivery.webhook_id).values(gone=True))
            waiting = (
                deliveries.c.webhook_id == delivery.webhook_id,
                deliveries.c.due_at.is_not(None),
            )
            db.execute(update(deliveries).where(*waiting).values(due_at=None, error=error))
        else:
            db.execute(this.values(due_at=_next_try(delivery.attempts, reply), error=error))


def _signed(delivery: Delivery) -> tuple[bytes, dict[str, str]]:
    data = delivery.data | ({"external_id": delivery.external_id} if delivery.observer_id else {})
    body = to_json({"type": delivery.type, "timestamp": delivery.created_at, "data": data})
    name, now = f"msg_{delivery.id}", datetime.now(UTC)
    return body, {
        "content-type": "application/json",
        "webhook-id": name,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(delivery.secret).sign(name, now, body),
    }


def post(address: str, body: bytes, headers: Mapping[str, str]) -> httpx.Response:
    """To the very address that was checked, by no proxy or redirect. It reads only the headers."""
    url = httpx.URL(address)
    name, host = url.raw_host.decode(), url.netloc.decode()
    options: dict[str, Any] = {
        "content": body,
        "headers": {**headers, "host": host},
        "extensions": {"sni_hostname": name},
    }
    untried = public_addresses(name)
    with httpx.Client(trust_env=False, verify=_authorities(), timeout=TIMEOUT_SECONDS) as client:
        while True:
            try:
                with client.stream("POST", url.copy_with(host=untried.pop(0)), **options) as reply:
                    return reply
            except httpx.ConnectError:
                if not untried:
                    raise


@cache
def _authorities() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _next_try(attempts: int, reply: httpx.Response | None) -> datetime | None:
    if attempts > len(WAITS):
        return None
    now, asked = datetime.now(UTC), reply.headers.get("retry-after", "") if reply else ""
    due = now + WAITS[attempts - 1] * random.uniform(1, 1.2)
    try:
        wished = (
            now + timedelta(seconds=int(asked)) if asked.isdigit() else parsedate_to_datetime(asked)
        )
        return min(max(due, wished), now + WAITS[-1])
    except ValueError, TypeError, OverflowError:
        return due
