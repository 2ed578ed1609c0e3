"""Sets Prolific's list of submissions against our record of who finished."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from oddplot.errors import InputError
from oddplot.prolific.submissions import APPROVED, AWAITING, Submission, withdraw_returned
from oddplot.tables import ReadOptions, find_column
from oddplot.tables.reader import read_body, read_frame
from oddplot_api.context import IdPath, opened
from oddplot_api.payments.queries import Participation, participants

_ID, _STATUS = "Participant id", "Status"
_OUR_RECORD = {
    "failed_practice": "did not pass the practice",
    "study_full": "began, but the study filled or closed before their first evaluation",
    "unfinished": "began but did not finish",
    "unknown": "never began, or has been erased",
}


class Discrepancy(BaseModel):
    participant_id: str
    prolific_status: str | None
    reason: str


class Approvals(BaseModel, use_attribute_docstrings=True):
    approve: list[str]
    """Finished here and awaiting review there, whatever code they entered."""
    paste: str
    """The same ids, for Prolific's bulk approval."""
    already_approved: int
    withdrawn: list[str]
    """They returned their submission or revoked their consent, and are yet to be erased."""
    review: list[Discrepancy]
    """Where the two records disagree, for you to decide."""


def read_submissions(file: bytes, options: ReadOptions) -> list[Submission]:
    body = read_body(file, options)
    # Nothing is typed: ids can look like numbers, and an age can be CONSENT_REVOKED.
    frame = read_frame(body, options, as_text=body.cells)
    columns = [find_column(frame.columns, name) for name in (_ID, _STATUS)]
    if None in columns:
        raise InputError(
            f"the file needs the columns {_ID!r} and {_STATUS!r}, as in the demographic data that"
            f" Prolific exports; its columns are {list(frame.columns)[:10]}"
        )
    named = frame[columns].dropna(how="all")
    if incomplete := list(named.index[named.isna().any(axis=1)]):
        raise InputError(f"row {incomplete[0]} lacks its participant id or its status")
    revoked = frame.eq("CONSENT_REVOKED").any(axis=1)
    own_id = find_column(frame.columns, "Submission id")
    ids = frame[own_id].dropna().to_dict() if own_id else {}
    return [
        Submission(ids.get(row), participant, status, bool(revoked[row]))
        for row, participant, status in named.itertuples(name=None)
    ]


def reconcile(submissions: Sequence[Submission], people: Sequence[Participation]) -> Approvals:
    outcomes = {person.external_id: person.outcome for person in people}
    claims = [one for one in submissions if one.is_(AWAITING, APPROVED)]
    times_claimed = Counter(one.participant_id for one in claims)
    approve, approved = [], 0
    review: list[tuple[str, str | None, str]] = []
    for claim in claims:
        participant, status = claim.participant_id, claim.status
        outcome = outcomes.get(participant, "unknown")
        if outcome != "completed":
            review.append((participant, status, _OUR_RECORD[outcome]))
        elif claim.is_(APPROVED):
            approved += 1
        elif times_claimed[participant] > 1:
            # Bulk approval goes by participant, and would pay for every one of them.
            review.append((participant, status, "finished once, but has several submissions"))
        else:
            approve.append(participant)

    latest = {one.participant_id: one for one in submissions}
    for person in people:
        participant, last = person.external_id, latest.get(person.external_id)
        if participant in times_claimed:
            continue
        if last and last.is_("returned") and not person.withdrawn:
            trouble = "came here with another submission, so has not been withdrawn"
            review.append((participant, last.status, trouble))
        elif person.completed and last:
            review.append((participant, last.status, "finished, but is not awaiting review"))
        elif person.completed:
            review.append((participant, None, "finished, but is not in Prolific's list"))
    return Approvals(
        approve=approve,
        paste=",".join(approve),
        already_approved=approved,
        withdrawn=[person.external_id for person in people if person.withdrawn],
        review=[Discrepancy(participant_id=p, prolific_status=s, reason=r) for p, s, r in review],
    )


def take_export(path: IdPath, file: bytes, options: ReadOptions) -> Approvals:
    submissions = read_submissions(file, options)
    withdraw_returned(path.id, submissions)
    with opened(path) as experiment:
        return reconcile(submissions, participants(experiment))
