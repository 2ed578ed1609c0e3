"""Whether a study's design can be met with its lineups, and how many observers it takes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from oddplot.definition.dealing import Row, deal
from oddplot.definition.experiment import CheckedLineup, notes_on_rows
from oddplot.definition.members import Member
from oddplot.definition.study import Study
from oddplot.errors import InputError, within
lazy from oddplot.stats.reach import Shape, reach_notes

SAMPLE_SIZE = 3
MAX_STRATA = 500
MAX_FRESH_IMAGES = 200_000

Allocation = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Design:
    test_slots: int
    """How many evaluated lineups an observer gets, at most."""
    observers_needed: int
    """If nobody drops out or is excluded, and no lineup stops early."""
    rows: Sequence[Row]
    """To hand out in turn. Empty if each trial's lineup is chosen as it comes up."""
    in_turn: Iterable[Row]
    """What observers would be given, which may not be dealt yet."""

    @cached_property
    def sample(self) -> Sequence[Row]:
        return list(islice(self.in_turn, SAMPLE_SIZE))


def plan_design(
    study: Study,
    members: Sequence[Member],
    allocation: Allocation | None,
    in_arm: Mapping[str, int] = frozendict(),
) -> Design:
    """Raise an InputError that says why, if the design cannot be met."""
    evaluated = [member for member in members if member.evaluated]
    if not evaluated:
        raise InputError("none has the role test or rorschach, so none needs observers", "lineups")
    _check_lineups_suit_study(study, members)
    _check_repeats(study, members)
    check_balance(study, evaluated)
    _check_blocks(study, evaluated)
    room = min(_room_for_tests(study, shown) for shown in _by_arm(study, members))
    if allocation:
        _check_allocation(study, evaluated, allocation, room)
        return _in_rows(study, evaluated, [Row(lineups=list(row)) for row in allocation])
    if study.is_dealt:
        return _in_rows(study, evaluated, list(deal(study, evaluated, room, in_arm)))

    wanted = Counter[str]()
    for member in evaluated:
        wanted[member.seen_as(study)] += member.k(study)
    slots = min(room, len(wanted))
    observers = max(math.ceil(wanted.total() / slots), *wanted.values())
    return Design(slots, observers, (), deal(study, evaluated, room))


def design_notes(study: Study, lineups: Sequence[CheckedLineup]) -> list[str]:
    """Which of the lineups leave out rows, and which may be unable to reach the level."""
    by_k = defaultdict(list)
    for one in lineups:
        if one.spec.role == "test":
            shape = Shape(one.outline.panels, one.spec.data_panel_count(), one.outline.fresh_nulls)
            by_k[Member.of(one).k(study)].append((one.spec.name, shape))
    reach = (note for k, shapes in by_k.items() for note in reach_notes(shapes, study.analysis, k))
    return [*notes_on_rows(lineups), *reach]


def _check_lineups_suit_study(study: Study, members: Sequence[Member]) -> None:
    for member in members:
        if member.evaluated:
            with within("analysis"):
                study.analysis.check(panels=member.panels, fresh_nulls=member.fresh_nulls)
        if study.picks.min > member.panels:
            raise InputError(f"lineup {member.name!r} has only {member.panels} panels", "picks.min")
        if member.fresh_nulls and member.role != "test":
            raise InputError(f"{member.name!r}: only a test lineup can have fresh nulls", "lineups")
        if member.fresh_nulls and (study.picks.min, study.picks.max) != (1, 1):
            raise InputError("lineups with fresh nulls need exactly one pick an answer", "picks")
        if member.own_k and not member.evaluated:
            raise InputError(f"{member.name!r}: a {member.role} lineup has no K", "lineups")

    if study.analysis.method == "scenario3" and (study.picks.min, study.picks.max) != (1, 1):
        raise InputError("scenario3 needs exactly one pick an answer", "analysis.method")
    if 2 * sum(member.k(study) for member in members if member.fresh_nulls) > MAX_FRESH_IMAGES:
        raise InputError(
            f"fresh nulls take 2K images a lineup, and the limit is {MAX_FRESH_IMAGES:,} in all",
            "evaluations_per_lineup",
        )


def _by_arm(study: Study, members: Sequence[Member]) -> list[Sequence[Member]]:
    """The lineups that each group of observers may be shown."""
    for member in members if study.arms else ():
        if not (arms := member.arms(study)):
            raise InputError(f"the factors of lineup {member.name!r} fit no arm", "arms")
        if member.role == "example" and len(arms) < len(study.arms):
            raise InputError(
                f"everyone sees the example {member.name!r}; for one arm, make it practice", "arms"
            )
    known = {factor for member in members for factor in member.factors}
    shown = {arm: [m for m in members if arm in m.arms(study)] for arm in study.arms}
    for name, arm in study.arms.items():
        if unknown := arm.factors.keys() - known:
            raise InputError(f"no lineup has a factor {min(unknown)!r}", f"arms.{name}.factors")
        if not any(member.evaluated for member in shown[name]):
            raise InputError("no test lineup has these levels", f"arms.{name}.factors")
    return [*shown.values()] or [members]


def _room_for_tests(study: Study, members: Sequence[Member]) -> int:
    practice = sum(member.role == "practice" for member in members)
    if study.practice_pass_mark > practice:
        raise InputError(f"there are only {practice} practice lineups", "practice_pass_mark")
    available = len({member.seen_as(study) for member in members if member.role == "check"})
    shown = available if study.checks_per_observer is None else study.checks_per_observer
    if shown > available:
        raise InputError(
            f"there are only {available} check lineups with different data", "checks_per_observer"
        )
    allowed = study.exclude.max_failed_checks
    if allowed is not None and allowed >= shown:
        raise InputError(
            f"an observer sees {shown} checks, so this rule could never exclude anyone",
            "exclude.max_failed_checks",
        )
    if shown >= study.lineups_per_observer:
        raise InputError(
            "the checks leave no room for a test; raise it, or lower checks_per_observer",
            "lineups_per_observer",
        )
    return study.lineups_per_observer - shown


def _check_repeats(study: Study, members: Sequence[Member]) -> None:
    """Whoever sees the same data among different nulls can pick it out from memory."""
    sharing: defaultdict[str, list[Member]] = defaultdict(list)
    for member in members:
        sharing[member.data_key].append(member)
    for first, *others in sharing.values():
        for other in others:
            pair = f"{first.name!r} and {other.name!r} show the same data"
            roles = {first.role, other.role}
            if roles & {"example", "practice"}:
                raise InputError(
                    f"{pair}, and the answer to an example or a practice lineup is shown to"
                    " everyone; give it data of its own",
                    "lineups",
                )
            if study.repeat_data:
                if first.nulls_key != other.nulls_key or first.fresh_nulls or other.fresh_nulls:
                    raise InputError(
                        f"{pair} among different nulls, so one observer may not see both",
                        "repeat_data",
                    )
            elif "check" in roles and len(roles) > 1:
                raise InputError(f"{pair}; give the check data of its own", "lineups")


def _check_blocks(study: Study, evaluated: Sequence[Member]) -> None:
    # Rorschach lineups without the blocks' factors are a block of their own.
    _require_factors(study, "blocks", [member for member in evaluated if member.role == "test"])
    for index, factor in enumerate(study.together):
        if not any(factor in member.factors for member in evaluated):
            raise InputError(f"no lineup has a factor {factor!r}", f"together[{index}]")


def _require_factors(study: Study, setting: str, members: Sequence[Member]) -> None:
    for index, factor in enumerate(getattr(study, setting)):
        if lacking := [member.name for member in members if factor not in member.factors]:
            field = f"{setting}[{index}]"
            raise InputError(f"lineup {lacking[0]!r} has no factor {factor!r}", field)


def check_balance(study: Study, evaluated: Sequence[Member]) -> None:
    _require_factors(study, "balance", evaluated)
    if len({member.levels(study) for member in evaluated}) > MAX_STRATA:
        raise InputError(
            f"these factors make over {MAX_STRATA} combinations; name fewer", "balance"
        )


def _check_allocation(
    study: Study, evaluated: Sequence[Member], allocation: Allocation, room: int
) -> None:
    for setting in ("balance", "blocks", "together", "arms"):
        if getattr(study, setting):
            raise InputError("an allocation table fixes who sees what; leave this out", setting)
    seen_as = {member.name: member.seen_as(study) for member in evaluated}
    for index, row in enumerate(allocation):
        field = f"allocation[{index}]"
        if unknown := [name for name in row if name not in seen_as]:
            raise InputError(f"there is no test or Rorschach lineup {unknown[0]!r}", field)
        if len({seen_as[name] for name in row}) < len(row):
            raise InputError("shows one observer the same data twice", field)
        if len(row) > room:
            raise InputError(f"has {len(row)} lineups; lineups_per_observer allows {room}", field)
    uses = Counter(name for row in allocation for name in row)
    if unused := [name for name in seen_as if name not in uses]:
        raise InputError(f"no row has lineup {unused[0]!r}", "allocation")


def _in_rows(study: Study, evaluated: Sequence[Member], given: Sequence[Row]) -> Design:
    """Rows are handed out in turn, skipping those whose lineups are all final."""
    allocation = [row.lineups for row in given]
    short = Counter({m.name: m.k(study) - m.evaluations * study.is_dealt for m in evaluated})
    observers = 0
    while rows := [row for row in allocation if any(short[name] > 0 for name in row)]:
        uses = Counter(name for row in rows for name in row)
        rounds = min((short[name] - 1) // uses[name] for name in uses if short[name] > 0)
        short.subtract({name: rounds * count for name, count in uses.items()})
        observers += rounds * len(rows)
        for row in rows:
            if any(short[name] > 0 for name in row):
                short.subtract(row)
                observers += 1
    return Design(max(map(len, allocation)), observers, given, given)
