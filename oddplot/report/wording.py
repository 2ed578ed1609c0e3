"""Numbers and verdicts in plain words."""

from collections.abc import Iterable
from typing import Literal

from oddplot.stats.lineup import EVERYONE
from oddplot.stats.models.screening import Flag, Rule
from oddplot.stats.results import LineupResult
from oddplot.stats.settings import Method

Outcome = Literal[
    "significant", "found, not significant", "not significant", "collecting", "no test"
]

METHOD_NAMES: dict[Method, str] = {
    "majumder": "Majumder",
    "rank": "Rank",
    "beta_binomial": "Beta-binomial",
    "scenario3": "Scenario 3",
    "worst_case": "Worst case",
    "guarded": "Guarded",
}
METHOD_MEANINGS: dict[Method, str] = {
    "majumder": "The binomial tail of Majumder, Hofmann and Cook (2013). It takes observers to be"
    " independent, so it is too small when they agree on a panel that is odd by chance.",
    "rank": "The share of panels picked at least as often as the data. It needs no model of the"
    " observers, and with one data panel among m it is never below 1/m.",
    "beta_binomial": "The tail of VanderPlas, Röttger, Cook and Hofmann (2021), which lets some"
    " null panels attract more picks than others; α says how unevenly.",
    "scenario3": "The tail that nullabor simulates, in which each panel has a uniformly random"
    " appeal. It needs whole numbers of picks.",
    "worst_case": "The largest tail that any crowd could give when every evaluation has new null"
    " panels. It needs no model of the observers.",
    "guarded": "The rank test, except that a data panel picked more often than any other gets the"
    " smaller of 1/m and the beta-binomial p-value. At levels from 1/m up it is the rank test.",
}
RULE_NAMES: dict[Rule | Literal["received"], str] = {
    "received": "All responses received",
    "failed_practice": "Observer failed the practice",
    "failed_checks": "Observer failed the attention checks",
    "too_fast": "Observer was too fast",
    "withdrawn": "Observer withdrew",
    "by_hand": "Observer excluded by hand",
    "excluded": "Observer excluded",
    "dropped_out": "Observer left before being screened",
    "pending": "Observer not yet screened",
    "practice": "Practice lineups",
    "check": "Attention checks",
    "repeat": "Repeat answers to a lineup",
    "surplus": "Answers after a lineup was final",
    "other": "Not counted for another reason",
}
FLAG_NAMES: dict[Flag, str] = {
    "failed_check": "missed a check",
    "fast": "very fast",
    "same_choice": "same choice throughout",
    "repeated_lineup": "repeated a lineup",
}
AMENDMENTS = {
    "closed_early": "the study was closed before it reached K",
    "k_raised": "K was raised after answers had come in",
    "excluded_by_hand": "an observer was excluded by hand",
    "withdrawn": "an observer whose answer counted withdrew",
    "reworded": "the question or the instructions were changed after answers had come in",
    "added_later": "it was added after answers to other lineups had come in",
    "retired": "it was retired before it reached K",
}


def number(value: float | None, digits: int = 3) -> str:
    """To so many significant digits, but with every digit of the whole part."""
    if value is None:
        return "–"
    whole = 10 ** (digits - 1) <= abs(value) < 1e12 or (isinstance(value, int))
    return (f"{value:,.0f}" if whole else f"{value:.{digits}g}").replace("-", "−")


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}".removesuffix(".0") + "%"


def p_value(p: float | None) -> str:
    """Three digits keep 0.0504 apart from 0.05."""
    if p == 0:
        return "<1e−300"
    return f"{p:.1e}".replace("e-0", "e-").replace("-", "−") if p and p < 1e-4 else number(p)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], last_joint: str = "and") -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} {last_joint} {last}" if most else last


def span(values: Iterable[float], digits: int = 3) -> str:
    ordered = sorted(values)
    low, high = number(ordered[0], digits), number(ordered[-1], digits)
    return low if low == high else f"{low} to {high}"


def outcome(result: LineupResult) -> Outcome:
    if not result.final:
        return "collecting"
    if result.significant is None:
        return "no test"
    if result.significant:
        return "significant"
    return "found, not significant" if result.data_found else "not significant"


def verdict(result: LineupResult) -> str:
    """What the result means."""
    if not result.final and result.evaluations_wanted == EVERYONE:
        return "There is no verdict until the study is closed."
    if not result.final:
        return (
            f"There is no verdict yet: {result.evaluations:,} of"
            f" {counted(result.evaluations_wanted or 0, 'evaluation')} are in, and judging sooner"
            " would give too many false positives."
        )
    if not result.evaluations:
        return "Nobody's answer to this lineup counts, so there is no verdict."
    if result.role == "rorschach":
        return "Every panel is a null, so the picks show what chance alone makes people see."
    if result.p_value is None:
        return f"There is no verdict, as the {result.method} p-value does not apply to this lineup."
    if result.explanation:
        return result.explanation
    picks = f"The data drew {number(result.picks)} of {counted(result.evaluations, 'pick')}"
    test = f"p\xa0=\xa0{p_value(result.p_value)}, level\xa0{number(result.level)}"
    if result.significant:
        return (
            f"{picks}, more than chance readily explains ({test}): it looks different from what"
            " the null hypothesis produces."
        )
    return (
        f"{picks}, which chance could explain ({test}): that is no evidence against the null"
        " hypothesis, and no proof of it."
    )


def caveats(result: LineupResult) -> list[str]:
    """What a reader should know before leaning on the verdict."""
    tested = result.p_value is not None
    notes = {
        "Amended: " + "; ".join(AMENDMENTS[cause] for cause in result.amended) + ". That makes a"
        " false positive more likely.": result.amended,
        "The verdict rests on a model of the observers.": tested and result.basis != "exact",
        "The null panels are approximate, so the level is too.": result.approximate_nulls,
        f"Stopped early, saving {counted(result.evaluations_saved, 'evaluation')}.": (
            result.stopped_early
        ),
        "Each evaluation had its own nulls, so only the data shows picks.": result.fresh_nulls,
    }
    return [note for note, applies in notes.items() if applies]
