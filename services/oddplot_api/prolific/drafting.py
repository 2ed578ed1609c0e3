"""From a definition to a draft on Prolific. A draft costs nothing and recruits nobody."""

import secrets
from collections.abc import Sequence

from sqlalchemy.dialects.postgresql import insert

from oddplot import config
from oddplot.definition.platform import Ending, Outcome
from oddplot.definition.recruitment import Recruitment
from oddplot.prolific import steering
from oddplot.prolific.client import Json
from oddplot.stats.lineup import EVERYONE
from oddplot.store.database import transaction
from oddplot.store.errors import Conflict
from oddplot.store.experiments import StoredExperiment, find_experiment
from oddplot.store.schema.prolific import recruitments
from oddplot_api.experiments.changing import ExperimentChange, PlatformChange, change
from oddplot_api.experiments.queries import describe
from oddplot_api.prolific import queries

_BLOCKLIST = "previous_studies_blocklist"
# Prolific's name for each outcome, and why such a person is asked to return their submission.
_CODES: dict[Outcome, tuple[str, str | None]] = {
    "completed": ("COMPLETED", None),
    "failed_practice": ("FAILED_PRACTICE", None),
    "study_full": ("STUDY_FULL", "The study had filled up. If you had begun it, please tell us."),
    "no_consent": ("NO_CONSENT", "You did not consent to take part."),
    "small_screen": ("INCOMPATIBLE_DEVICE", "Your screen is too small for the plots."),
}


def draft(experiment_id: str) -> queries.Recruiting:
    """A repeat finds the same study, even if the reply to the first was lost."""
    name = f"oddplot {experiment_id}"
    with transaction() as db:
        offer = _offer(find_experiment(db, experiment_id))
    with steering.turn(experiment_id) as prolific:
        # Only a stand-in for Prolific is reached without HTTPS, and may send people to any link.
        if prolific.base_url.scheme == "https" and not config.public_url().startswith("https:"):
            raise _cannot("its link is not public; serve it with --domain")
        with transaction() as db:
            known = queries.has_study(db, experiment_id) and steering.stored(db, experiment_id)
        if not known or known.status == "UNPUBLISHED":
            currency, studies = prolific.currency(offer.project), prolific.studies()
            own = (
                one["id"]
                for one in studies
                if one.get("internal_name") == name or (known and one["id"] == known.study_id)
            )
            if not (study_id := next(own, None)):
                fields = _fields(experiment_id, offer, studies)
                study_id = prolific.draft({**fields, "internal_name": name})
            found = {"study_id": study_id, "currency": currency}
            with transaction() as db:
                added = insert(recruitments).values(experiment_id=experiment_id, **found)
                db.execute(added.on_conflict_do_update(recruitments.primary_key, set_=found))
    return queries.refreshed(experiment_id)


def _offer(experiment: StoredExperiment) -> Recruitment:
    if not (offer := experiment.study.platform.recruitment):
        raise _cannot("its definition has no platform.recruitment")
    return offer


def _cannot(cause: str) -> Conflict:
    return Conflict("cannot-recruit", f"The study cannot recruit on Prolific: {cause}.")


def _fields(experiment_id: str, offer: Recruitment, studies: Sequence[Json]) -> Json:
    with transaction() as db:
        experiment = _with_codes(find_experiment(db, experiment_id))
        study, described = experiment.study, describe(experiment)
        places = steering.people_short(db, experiment_id)
    if study.simulated:
        raise _cannot("its results would say that the observers were simulated")
    if experiment.state not in ("open", "paused") or not places:
        raise _cannot(f"it needs nobody now, and its state is {experiment.state}")
    if described.observers_needed >= EVERYONE:
        raise _cannot("a K of `all` needs any number of people")
    link = {
        study.platform.id_names[0]: "PROLIFIC_PID",
        "STUDY_ID": "STUDY_ID",
        "SESSION_ID": "SESSION_ID",
    }
    query = "&".join(name + "={{%" + blank + "%}}" for name, blank in link.items())
    return {
        "name": study.title,
        "description": offer.description,
        "project": offer.project,
        "external_study_url": f"{described.study_url}?{query}",
        "prolific_id_option": "url_parameters",
        **({"is_external_study_url_secure": True} if study.platform.verify_token else {}),
        "total_available_places": (
            places if described.progress.evaluations else described.observers_needed
        ),
        "reward": offer.reward,
        "estimated_completion_time": offer.minutes,
        "device_compatibility": offer.devices,
        "filters": _filters(offer, studies),
        "completion_codes": [
            _code(study.platform.outcomes[outcome].code, *meaning)
            for outcome, meaning in _CODES.items()
        ],
    }


def _code(code: str | None, kind: str, reason: str | None) -> Json:
    """No code approves anyone, because codes get passed around."""
    returning = {"action": "REQUEST_RETURN", "return_reason": reason}
    action = returning if reason else {"action": "MANUALLY_REVIEW"}
    return {"code": code, "code_type": kind, "actions": [action]}


def _with_codes(experiment: StoredExperiment) -> StoredExperiment:
    experiment = experiment.locked()
    given = experiment.study.platform.outcomes
    made = {
        outcome: Ending(code=f"C{secrets.token_hex(4).upper()}")
        for outcome in _CODES
        if not given.get(outcome, Ending()).code
    }
    change(experiment, ExperimentChange(platform=PlatformChange(outcomes=made)))
    return experiment.locked()


def _filters(offer: Recruitment, studies: Sequence[Json]) -> list[Json]:
    filters = {one.filter_id: one.model_dump(exclude_none=True) for one in offer.filters}
    earlier = [one["id"] for one in studies if one["status"] not in ("UNPUBLISHED", "SCHEDULED")]
    if offer.exclude_earlier_studies and earlier:
        named = filters.get(_BLOCKLIST, {}).get("selected_values", [])
        listed = list(dict.fromkeys([*named, *earlier]))
        filters[_BLOCKLIST] = {"filter_id": _BLOCKLIST, "selected_values": listed}
    return list(filters.values())
