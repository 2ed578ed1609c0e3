"""Publishing and approving. A call gives a quote, and spends only if it confirms the amount."""

from pydantic import BaseModel, Field
from sqlalchemy import func

from oddplot.money import Pence, money
from oddplot.prolific import steering
from oddplot.prolific.client import Prolific
from oddplot.prolific.submissions import APPROVED, AWAITING
from oddplot.report.wording import counted
from oddplot.spec import Spec
from oddplot.store.database import snapshot
from oddplot.store.errors import Conflict
from oddplot.store.experiments import find_experiment
from oddplot_api.payments.prolific import Discrepancy, reconcile
from oddplot_api.payments.queries import participants
from oddplot_api.prolific.queries import refreshed


class Order(Spec):
    confirm: Pence | None = None
    """The `amount` of the quote that this call gives without it. Only this spends money."""


class Publication(Order):
    budget: Pence
    """The most that places and bonuses may ever cost together, with fees and VAT."""


class Quote(BaseModel, use_attribute_docstrings=True):
    summary: str
    amount: int
    """Prolific's figure, in pence or cents, with fees and VAT. If 0, there is nothing to do."""
    currency: str
    done: bool = False
    amounts: dict[str, int] = Field(default_factory=dict)
    """What each person gets, by participant id."""
    review: list[Discrepancy] = Field(default_factory=list)
    """Those who get nothing from this call, and need your decision on Prolific."""


def is_confirmed(order: Order, quote: Quote) -> bool:
    if order.confirm is None or not quote.amount:
        return False
    if order.confirm != quote.amount:
        now, confirmed = (money(amount, quote.currency) for amount in (quote.amount, order.confirm))
        raise Conflict("amount-differs", f"It costs {now}, not {confirmed}. Nothing was spent.")
    return True


def require_within(budget: int, total: int, currency: str) -> None:
    if total > budget:
        raise Conflict(
            "over-budget",
            f"The study would cost {money(total, currency)} in all, and the budget is"
            f" {money(budget, currency)}. Nothing was spent. Publish with a higher budget.",
        )


def publish(experiment_id: str, order: Publication) -> Quote:
    """For a study that is published already, this changes the budget."""
    with steering.turn(experiment_id) as prolific:
        now = steering.look(prolific, experiment_id)
        study, currency, cost = now.study, now.row.currency, now.committed(now.study)
        is_draft = study.status == "UNPUBLISHED"
        if is_draft and now.phase != "open":
            raise Conflict("study-not-open", f"The study takes nobody: it is {now.phase}.")
        require_within(order.budget, cost, currency)
        budget, costing = money(order.budget, currency), money(cost, currency)
        summary = (
            f"Publish {counted(study.places, 'place')} at {money(study.reward, currency)}, for"
            f" {costing} with fees and VAT. Spend up to {budget} in all, if more places are needed."
            if is_draft
            else f"Set the budget to {budget}, of which {costing} is committed. The rest may go on"
            " more places, if they are needed."
        )
        quote = Quote(summary=summary, amount=cost, currency=currency)
        if not is_confirmed(order, quote):
            return quote
        # First, so that the study is watched and held to its budget even if no reply comes.
        steering.store(experiment_id, budget=order.budget, due_at=func.now())
        if is_draft:
            steering.store(experiment_id, status="PUBLISHING")
            prolific.move(study.id, "PUBLISH")
    return done(experiment_id, quote)


def done(experiment_id: str, quote: Quote) -> Quote:
    refreshed(experiment_id)
    return quote.model_copy(update={"done": True})


def approve(experiment_id: str, order: Order) -> Quote:
    with steering.turn(experiment_id) as prolific:
        now = steering.look(prolific, experiment_id)
        with snapshot() as db:
            found = reconcile(now.submissions, participants(find_experiment(db, experiment_id)))
        reward, currency = now.study.reward, now.row.currency
        amounts = dict.fromkeys(found.approve, reward)
        due = [
            one for one in now.submissions if one.is_(AWAITING) and one.participant_id in amounts
        ]
        cost = prolific.cost(reward, len(due))
        summary = (
            f"Approve {counted(len(due), 'submission')} at {money(reward, currency)}, for"
            f" {money(cost, currency)} with fees and VAT."
            if due
            else "Nobody who finished is waiting for approval."
        )
        quote = Quote(
            summary=summary, amount=cost, currency=currency, amounts=amounts, review=found.review
        )
        if due:
            # Someone who timed out and then finished takes a place that was never bought.
            paid = sum(one.is_(APPROVED, "partially_approved") for one in now.submissions)
            require_within(now.row.budget, now.cost(paid + len(due)), currency)
    if not is_confirmed(order, quote):
        return quote
    # Out of turn, since it is safe to repeat and a pause should not wait for it.
    with Prolific() as prolific:
        for submission in due:
            prolific.approve(submission)
    return done(experiment_id, quote)
