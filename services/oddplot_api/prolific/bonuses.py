"""Bonuses, at most one a person. Prolific pays again on a repeat, so each is recorded first."""

from datetime import timedelta
from typing import Self

from pydantic import model_validator
from sqlalchemy import Integer, delete, exists, func, insert, literal_column, select, update

from oddplot.errors import InputError
from oddplot.money import Pence, money
from oddplot.prolific import steering
from oddplot.prolific.client import NotDone
from oddplot.prolific.steering import Look
from oddplot.prolific.submissions import APPROVED, AWAITING, Submission
from oddplot.report.wording import counted
from oddplot.spec import Spec
from oddplot.store.database import transaction
from oddplot.store.errors import Conflict, NotFound, Unavailable
from oddplot.store.schema.observers import observers
from oddplot.store.schema.prolific import bonus_payments, bonuses
from oddplot_api.payments.prolific import Discrepancy
from oddplot_api.prolific.queries import Recruiting, describe, refreshed
from oddplot_api.prolific.spending import Order, Quote, done, is_confirmed, require_within

# As Prolific advises for one payment.
MAX_PEOPLE = 200
# Prolific pays "in the following minutes". Until then, a payment that it accepted looks unpaid.
PATIENCE_MINUTES = 30

_O = observers.c
_FOUND = literal_column("(score(observers.id, 'test')).hits", Integer).label("found")
_WITHOUT_A_BONUS = select(_O.id, _O.external_id, _FOUND).where(
    ~_O.preview, _O.outcome == "completed", ~exists().where(bonuses.c.observer_id == _O.id)
)

# For each submission, its observer and the amount.
type Due = dict[Submission, tuple[int, int]]


class Bonus(Order):
    each: Pence = 0
    """For everyone who finished."""
    per_find: Pence = 0
    """For each test lineup in which they found the data."""

    @model_validator(mode="after")
    def _pays_something(self) -> Self:
        if not (self.each or self.per_find):
            raise InputError("give an amount for this, for each, or for both", "per_find")
        return self


class Settlement(Spec):
    paid: bool
    """What Prolific's site shows. If false, these people can be paid by the next call."""


def pay(experiment_id: str, order: Bonus) -> Quote:
    with steering.turn(experiment_id) as prolific:
        now = steering.look(prolific, experiment_id)
        (due, review, has_more), currency = _due(now, order), now.row.currency
        if not due:
            summary = "There is nobody left to send a bonus to."
            if not all(one.confirmed for one in describe(experiment_id).bonus_payments):
                summary += " A payment whose outcome is unknown waits for you to settle it."
            return Quote(summary=summary, amount=0, currency=currency, review=review)
        amounts = {submission: amount for submission, (_, amount) in due.items()}
        prolific_id, total = prolific.set_up_bonuses(now.study.id, amounts)
        require_within(now.row.budget, now.committed(now.study) + total, currency)
        net, gross = money(sum(amounts.values()), currency), money(total, currency)
        quote = Quote(
            summary=f"Share {net} among {counted(len(due), 'participant')}, for {gross} with fees"
            " and VAT." + " Then do this again for the rest." * has_more,
            amount=total,
            currency=currency,
            amounts={one.participant_id: amount for one, amount in amounts.items()},
            review=review,
        )
        if not is_confirmed(order, quote):
            return quote
        _send_once(now, prolific_id, total, due)
    return done(experiment_id, quote)


def _due(now: Look, order: Bonus) -> tuple[Due, list[Discrepancy], bool]:
    """Also those who are passed over, and whether there are more than one payment holds."""
    if order.per_find and now.phase != "closed" and now.short:
        raise Conflict(
            "still-collecting",
            "The amount would tell people whether they picked the data. Pay it once every lineup"
            " is final, or the study is closed.",
        )
    with transaction() as db:
        own = _WITHOUT_A_BONUS.where(_O.experiment_id == now.row.experiment_id)
        people = db.execute(own.order_by(_O.id)).all()
    claims: dict[str, list[Submission]] = {}
    for one in now.submissions:
        claims.setdefault(one.participant_id, []).append(one)
    due: Due = {}
    review: list[Discrepancy] = []
    for person in people:
        theirs = claims.get(person.external_id, [])
        claim = next((one for one in theirs if one.is_(AWAITING, APPROVED)), None)
        if not (claim and (amount := order.each + order.per_find * person.found)):
            continue
        if len(due) == MAX_PEOPLE:
            return due, review, True
        # Our record misses a bonus paid on Prolific's site, or since a backup that was restored.
        if any(map(now.prolific.has_bonus, theirs)):
            case = {"prolific_status": claim.status, "reason": "already has a bonus on Prolific"}
            review.append(Discrepancy(participant_id=claim.participant_id, **case))
        else:
            due[claim] = person.id, amount
    return due, review, False


def _send_once(now: Look, prolific_id: str, total: int, due: Due) -> None:
    with transaction() as db:
        added = insert(bonus_payments).values(experiment_id=now.row.experiment_id, total=total)
        payment_id = db.execute(added.returning(bonus_payments.c.id)).scalar_one()
        rows = [{"observer_id": observer, "amount": amount} for observer, amount in due.values()]
        db.execute(insert(bonuses).values(payment_id=payment_id), rows)
    try:
        now.prolific.pay_bonuses(prolific_id)
    except NotDone:
        _record(payment_id, paid=False)
        raise
    except Unavailable:
        raise Conflict(
            "payment-unknown",
            f"Prolific did not confirm payment {payment_id}, so it may or may not be made. It will"
            f" not be sent again. Look on Prolific in {PATIENCE_MINUTES} minutes, and settle it.",
        ) from None
    _record(payment_id, paid=True)


def settle(experiment_id: str, payment_id: int, settlement: Settlement) -> Recruiting:
    p = bonus_payments.c
    is_recent = p.sent_at > func.now() - timedelta(minutes=PATIENCE_MINUTES)
    this = select(p.confirmed, is_recent.label("is_recent")).filter_by(
        experiment_id=experiment_id, id=payment_id
    )
    with steering.turn(experiment_id):
        with transaction() as db:
            payment = db.execute(this).first()
        if payment is None:
            raise NotFound("The study has no such payment.")
        if payment.confirmed and not settlement.paid:
            raise Conflict("already-paid", "This payment is confirmed, and cannot be sent again.")
        if payment.is_recent and not settlement.paid:
            raise Conflict(
                "too-soon",
                f"Prolific may yet pay it. Wait until it is {PATIENCE_MINUTES} minutes old.",
            )
        _record(payment_id, paid=settlement.paid)
    return refreshed(experiment_id)


def _record(payment_id: int, *, paid: bool) -> None:
    action = update(bonus_payments).values(confirmed=True) if paid else delete(bonus_payments)
    with transaction() as db:
        db.execute(action.filter_by(id=payment_id))
