import json
from collections.abc import Callable
from typing import Any

import click

from oddplot.cli import options
lazy from oddplot.client.http import Json
lazy from oddplot.client.studies import Study
lazy from oddplot.money import money, pence
lazy from oddplot.stats.result_text import printable


@click.group()
def prolific() -> None:
    """Recruit and pay through Prolific.

    The server needs ODDPLOT_PROLIFIC_TOKEN. Nothing is spent until you confirm the amount.
    """


def _command(work: options.Command) -> click.Command:
    summary = str(work.__doc__).partition("\n")[0]
    return prolific.command(short_help=summary)(options.study(options.output()(work)))


def _amount(name: str, text: str, **more: Any) -> Callable[[Any], Any]:
    def read(_: click.Context, __: click.Parameter, typed: str | None) -> int | None:
        return None if typed is None else pence(typed, name)

    return click.option(name, metavar="0.00", callback=read, help=text, **more)


_confirm = _amount("--confirm", "Do not ask, if it costs exactly this.")


@_command
def draft(study: Study, output: str) -> None:
    """Make a draft from the definition's platform.recruitment, and show its cost."""
    _show(study.call("POST", "/prolific"), output)


@_command
@_amount("--budget", "The most that places and bonuses may cost in all.", required=True)
@_confirm
def publish(study: Study, output: str, **order: int | None) -> None:
    """Publish the draft within a budget, or change the budget."""
    _spend(study, output, "publication", order)


@_command
def status(study: Study, output: str) -> None:
    """Bring the two sides into step now, and show the places and the money."""
    _show(study.call("POST", "/prolific/sync"), output)


@_command
@_confirm
def approve(study: Study, output: str, **order: int | None) -> None:
    """Approve everyone who finished, and list those who need your decision."""
    _spend(study, output, "approvals", order)


@_command
@_amount("--per-find", "For each test lineup in which they found the data.")
@_amount("--each", "For everyone who finished.")
@_confirm
def bonus(study: Study, output: str, **order: int | None) -> None:
    """Pay a bonus to those who finished and have had none."""
    _spend(study, output, "bonuses", order)


@_command
@click.argument("payment", type=int)
@click.argument("outcome", type=click.Choice(["paid", "unpaid"]))
def settle(study: Study, output: str, payment: int, outcome: str) -> None:
    """Say what became of a bonus payment that Prolific did not confirm."""
    settled = study.call("PUT", f"/prolific/bonuses/{payment}", json={"paid": outcome == "paid"})
    _show(settled, output)


@_command
@click.confirmation_option(prompt="Erase everyone who returned their submission, for good?")
def erase(study: Study, output: str) -> None:
    """Erase the ids and answers of everyone who returned their submission."""
    reply = study.call("POST", "/erasures/withdrawn")
    click.echo(json.dumps(reply) if output == "json" else f"Erased {reply['erased']:,}.")


def _spend(study: Study, output: str, kind: str, given: dict[str, int | None]) -> None:
    """With JSON nothing is asked, so without --confirm it only gives the quote."""
    order = {name: amount for name, amount in given.items() if amount is not None}
    quoted = study.call("POST", f"/prolific/{kind}", json=order)
    if output == "json":
        click.echo(json.dumps(quoted))
        return
    for case in quoted["review"]:
        who = f"{case['participant_id']} ({case['prolific_status'] or 'no submission'})"
        click.echo(printable(f"For you to decide: {who} {case['reason']}."))
    click.echo(quoted["summary"])
    if quoted["amount"]:
        if not quoted["done"]:
            click.confirm(f"Confirm {money(quoted['amount'], quoted['currency'])}?", abort=True)
            order["confirm"] = quoted["amount"]
            quoted = study.call("POST", f"/prolific/{kind}", json=order)
        click.echo("Done." if quoted["done"] else quoted["summary"])


def _show(there: Json, output: str) -> None:
    if output == "json":
        click.echo(json.dumps(there))
        return
    currency, is_draft = there["currency"], there["status"] == "UNPUBLISHED"
    cost = f"{money(there['committed'], currency)} with fees and VAT"
    facts = {
        "On Prolific": there["url"],
        "Status": "draft" if is_draft else there["status"].lower(),
        "Places": f"{there['places']:,} at {money(there['reward'], currency)}"
        + f", {there['taken']:,} taken" * (not is_draft),
        "Cost" if is_draft else "Committed": cost,
        "Budget": not is_draft and money(there["budget"], currency),
        "Withdrawn": there["withdrawn"] and f"{there['withdrawn']:,}, not yet erased",
    }
    for payment in there["bonus_payments"]:
        unknown = f"UNKNOWN; see whether {', '.join(payment['amounts'])} got it, and settle it"
        outcome = "paid" if payment["confirmed"] else unknown
        facts[f"Payment {payment['id']}"] = f"{money(payment['total'], currency)}, {outcome}"
    for label, value in (facts | {"Note": there["note"], "Error": there["error"]}).items():
        if value:
            click.echo(printable(f"{label + ':':<14}{value}"))
