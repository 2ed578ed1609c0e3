import json
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import click

from oddplot.cli import options
lazy from oddplot.client.http import Client, Json
lazy from oddplot.money import money, pence
lazy from oddplot.stats.result_text import printable


class _Remote:
    def __init__(self, client: Client, path: str, as_json: bool) -> None:
        self.client, self.path, self.as_json = client, path, as_json

    def call(self, method: str, suffix: str, body: Json | None = None) -> Json:
        return self.client.call(method, self.path + suffix, json=body)


@click.group()
def prolific() -> None:
    """Recruit and pay through Prolific.

    The server needs ODDPLOT_PROLIFIC_TOKEN. Nothing is spent until you confirm the amount.
    """


def _command(work: Callable[..., None]) -> click.Command:
    """A command about one study. `work` is given that, and then its own options."""

    @prolific.command(work.__name__, help=work.__doc__, params=click.command(work).params)
    @click.option("--format", "output", type=click.Choice(["table", "json"]), default="table")
    @options.url
    @options.key
    def command(experiment: str, output: str, url: str, key: str, **given: Any) -> None:
        with Client(url, key) as client:
            path = f"/v1/experiments/{quote(experiment, safe='')}"
            work(_Remote(client, path, output == "json"), **given)

    command.params.insert(0, click.Argument(["experiment"]))
    command.short_help = str(work.__doc__).partition("\n")[0]
    return command


def _amount(name: str, text: str, **more: Any) -> Callable[[Any], Any]:
    def read(_: click.Context, __: click.Parameter, typed: str | None) -> int | None:
        return None if typed is None else pence(typed, name)

    return click.option(name, metavar="0.00", callback=read, help=text, **more)


_confirm = _amount("--confirm", "Do not ask, if it costs exactly this.")


@_command
def draft(remote: _Remote) -> None:
    """Make a draft from the definition's platform.recruitment, and show its cost."""
    _show(remote, remote.call("POST", "/prolific"))


@_command
@_amount("--budget", "The most that places and bonuses may cost in all.", required=True)
@_confirm
def publish(remote: _Remote, **order: int | None) -> None:
    """Publish the draft within a budget, or change the budget."""
    _spend(remote, "publication", order)


@_command
def status(remote: _Remote) -> None:
    """Bring the two sides into step now, and show the places and the money."""
    _show(remote, remote.call("POST", "/prolific/sync"))


@_command
@_confirm
def approve(remote: _Remote, **order: int | None) -> None:
    """Approve everyone who finished, and list those who need your decision."""
    _spend(remote, "approvals", order)


@_command
@_amount("--per-find", "For each test lineup in which they found the data.")
@_amount("--each", "For everyone who finished.")
@_confirm
def bonus(remote: _Remote, **order: int | None) -> None:
    """Pay a bonus to those who finished and have had none."""
    _spend(remote, "bonuses", order)


@_command
@click.argument("payment", type=int)
@click.argument("outcome", type=click.Choice(["paid", "unpaid"]))
def settle(remote: _Remote, payment: int, outcome: str) -> None:
    """Say what became of a bonus payment that Prolific did not confirm."""
    _show(remote, remote.call("PUT", f"/prolific/bonuses/{payment}", {"paid": outcome == "paid"}))


@_command
@click.confirmation_option(prompt="Erase everyone who returned their submission, for good?")
def erase(remote: _Remote) -> None:
    """Erase the ids and answers of everyone who returned their submission."""
    reply = remote.call("POST", "/erasures/withdrawn")
    click.echo(json.dumps(reply) if remote.as_json else f"Erased {reply['erased']:,}.")


def _spend(remote: _Remote, kind: str, given: dict[str, int | None]) -> None:
    """With JSON nothing is asked, so without --confirm it only gives the quote."""
    order = {name: amount for name, amount in given.items() if amount is not None}
    quoted = remote.call("POST", f"/prolific/{kind}", order)
    if remote.as_json:
        click.echo(json.dumps(quoted))
        return
    for case in quoted["review"]:
        who = f"{case['participant_id']} ({case['prolific_status'] or 'no submission'})"
        click.echo(printable(f"For you to decide: {who} {case['reason']}."))
    click.echo(quoted["summary"])
    if quoted["amount"]:
        if not quoted["done"]:
            click.confirm(f"Confirm {money(quoted['amount'], quoted['currency'])}?", abort=True)
            quoted = remote.call("POST", f"/prolific/{kind}", order | {"confirm": quoted["amount"]})
        click.echo("Done." if quoted["done"] else quoted["summary"])


def _show(remote: _Remote, there: Json) -> None:
    if remote.as_json:
        click.echo(json.dumps(there))
        return
    currency, is_draft = there["currency"], there["status"] == "UNPUBLISHED"
    facts = {
        "On Prolific": there["url"],
        "Status": "draft" if is_draft else there["status"].lower(),
        "Places": f"{there['places']:,} at {money(there['reward'], currency)}"
        + f", {there['taken']:,} taken" * (not is_draft),
        "Cost"
        if is_draft
        else "Committed": f"{money(there['committed'], currency)} with fees and VAT",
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
