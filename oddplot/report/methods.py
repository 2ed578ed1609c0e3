"""A methods paragraph that says what was done in this experiment, and what it cites."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from oddplot.definition.study import Study
from oddplot.report.contents import Report
from oddplot.report.overview import Overview
from oddplot.report.wording import AMENDMENTS, counted, listed, number, span
from oddplot.stats.lineup import EVALUATED_ROLES, EVERYONE, Role
from oddplot.stats.models.comparison import Comparison
from oddplot.stats.models.rates import RESAMPLES
from oddplot.stats.models.summary import Models
from oddplot.stats.settings import Method

REFERENCES = {
    "Buja et al. 2009": "Buja, A., Cook, D., Hofmann, H., Lawrence, M., Lee, E.-K., Swayne, D. F."
    " and Wickham, H. (2009). Statistical inference for exploratory data analysis and model"
    " diagnostics. Philosophical Transactions of the Royal Society A, 367(1906), 4361–4383.",
    "Majumder et al. 2013": "Majumder, M., Hofmann, H. and Cook, D. (2013). Validation of visual"
    " statistical inference, applied to linear models. Journal of the American Statistical"
    " Association, 108(503), 942–956.",
    "VanderPlas et al. 2021": "VanderPlas, S., Röttger, C., Cook, D. and Hofmann, H. (2021)."
    " Statistical significance calculations for scenarios in visual inference. Stat, 10(1), e337.",
}
_VERDICTS: dict[Method, str] = {
    "guarded": "a rank test, whose p-value is the share of panels picked at least as often as the"
    " data panel; where the data panel alone had the most picks, the beta-binomial p-value"
    " (VanderPlas et al. 2021) was taken if it was smaller",
    "rank": "a rank test of the data's picks against those of the other panels",
    "majumder": "the binomial p-value (Majumder et al. 2013)",
    "beta_binomial": "the beta-binomial p-value (VanderPlas et al. 2021)",
    "scenario3": "the p-value for a lineup that all observers share (scenario 3 of VanderPlas et"
    " al. 2021)",
    "worst_case": "the largest p-value that any crowd could give when every evaluation has newly"
    " drawn null panels",
}
_ALPHA_SOURCES = {
    "estimated": "estimated from the null panels of the other lineups",
    "default": "set to a cautious default",
    "fixed": "fixed in advance",
}
_OTHER_ROLES: dict[Role, str] = {
    "example": "worked example",
    "practice": "practice lineup",
    "check": "attention check",
}


def methods(report: Report) -> tuple[str, list[str]]:
    """The paragraph, and its references."""
    shown = report.fieldwork.overview_of_shown if report.fieldwork else report.overview
    sentences = [*_lineups(report, shown), *_origins(report, shown), *_observers(report, shown)]
    sentences += _tests(shown)
    if report.models:
        sentences += _models(report.models)
    paragraph = " ".join([*sentences, f"We used oddplot {version('oddplot')}."])
    return paragraph, [entry for key, entry in REFERENCES.items() if key in paragraph]


def _lineups(report: Report, shown: Overview) -> Iterator[str]:
    panels = f" of {span(gist.panels for gist in shown)} panels" if shown else ""
    planned = f", out of {report.overview.total():,} planned" * (shown < report.overview)
    yield (
        "Under the lineup protocol (Buja et al. 2009), which hides a plot of the data among plots"
        f" of null data, we showed {counted(shown.total(), 'lineup')}{panels}{planned}."
    )
    if rorschach := shown.by("role")["rorschach"]:
        yield f"Of those shown, {rorschach:,} held null plots only."
    roles = Counter[Role]()
    for one, lineups in report.fieldwork.shown.items() if report.fieldwork else ():
        roles[one.role] += lineups
    if others := [counted(roles[r], noun) for r, noun in _OTHER_ROLES.items() if r in roles]:
        yield f"We also showed {listed(others)}."


def _origins(report: Report, shown: Overview) -> Iterator[str]:
    """Where the data, the nulls and the plots came from."""
    every = report.fieldwork.shown if report.fieldwork else {}
    made = {one: lineups for one, lineups in every.items() if one.role in EVALUATED_ROLES}
    models = [one.simulated_from for one in made if one.simulated_from]
    # A file does not name the model, but only of simulated data is the truth known.
    if simulated := sum(made[one] for one in made if one.simulated_from) or shown.sum("simulated"):
        source = f" from {_ours(models, 'model')}" if models else ""
        yield f"The data of {counted(simulated, 'lineup')} were simulated{source}."
    if nulls := [one.null_type for one in made if one.null_type]:
        yield f"Null data came from {_ours(nulls, 'method')}."
    if plots := {one.plot_type for one in made if one.plot_type}:
        yield f"The panels were {listed(sorted(plots))} plots."
    if approximate := shown.sum("approximate_nulls"):
        yield (
            f"In {counted(approximate, 'lineup')} the nulls were only approximately exchangeable"
            " with the data."
        )


def _ours(names: Sequence[str], noun: str) -> str:
    distinct = sorted(set(names))
    return f"oddplot's {listed(distinct)} {noun}{'s' * (len(distinct) > 1)}"


def _observers(report: Report, shown: Overview) -> Iterator[str]:
    if report.simulated:
        yield "The observers were simulated; no person took part."
    if report.fieldwork:
        yield from _procedure(report.fieldwork.study, report.models)
    if report.models and shown:
        received, left = report.models.exclusions[0], report.models.exclusions[-1]
        each = span(gist.evaluations for gist in shown)
        dropped = any(step.rule == "repeat" and step.removed for step in report.models.exclusions)
        which = (
            "each of an observer's answers"
            if report.models.crowd.repeating and not dropped
            else "only an observer's first answer"
        )
        yield (
            f"We received {counted(received.responses_left, 'response')} from"
            f" {counted(received.observers_left, 'observer')}, and analysed {left.responses_left:,}"
            f" from {left.observers_left:,} ({each} per lineup); {which} to a lineup counted."
        )
    if shown.having("picks_unknown"):
        yield "Only right or wrong was recorded, so a rank is the worst that the answers allow."


def _procedure(study: Study, models: Models | None) -> Iterator[str]:
    if models and models.crowd.observers:
        trials, picks = span(models.crowd.responses_each), span([study.picks.min, study.picks.max])
        yield (
            f"Each observer judged {trials} lineup{'s' * (trials != '1')} in all"
            f"{'' if study.repeat_data else ', none with the same data'}, was asked"
            f" “{study.question}”, and picked {picks} panel{'s' * (picks != '1')}."
        )
    if study.arms:
        yield f"Observers were assigned in turn to the arms {listed(study.arms)}."
    if study.blocks:
        unit = "set of lineups" if study.together else "lineup"
        yield f"Each observer was assigned one {unit} from each level of {listed(study.blocks)}."
    if study.together:
        yield f"Lineups that agreed in {listed(study.together)} went to the same observers."
    rules = []
    if (allowed := study.exclude.max_failed_checks) is not None:
        checks = f"more than {counted(allowed, 'attention check')}"
        rules.append(f"failed {checks if allowed else 'an attention check'}")
    if seconds := study.exclude.min_median_seconds:
        rules.append(f"took a median of under {number(seconds)} s per lineup")
    if study.practice_pass_mark:
        rules.append(f"got fewer than {counted(study.practice_pass_mark, 'practice lineup')} right")
    if rules:
        yield f"By rules set in advance, we excluded observers who {listed(rules, 'or')}."
    k = counted(study.evaluations_per_lineup, "evaluation")
    if study.evaluations_per_lineup == EVERYONE:
        k = "all the evaluations that came before the study closed"
    if lead := study.analysis.stop_at_lead:
        yield (
            f"A lineup closed at {k}, or once any panel led all others by {counted(lead, 'pick')}"
            " or could not be overtaken; this rule is blind to the data's position."
        )
    else:
        yield f"For each lineup we aimed for {k}."


def _tests(shown: Overview) -> Iterator[str]:
    tested = shown.having("method")
    if tested.having("split_picks"):
        yield "An answer with s picks gave each 1/s, and one with none was shared among all panels."
    used = tested.by("method")
    for method, count in used.items():
        subject = "Each lineup was" if count == shown.total() else f"For {count:,}, the lineup was"
        levels = span(gist.level for gist in tested if gist.method == method)
        yield f"{subject} tested at level {levels} by {_VERDICTS[method]}."
    if modelled := [gist for gist in tested if gist.method in ("guarded", "beta_binomial")]:
        sources = sorted({_ALPHA_SOURCES[gist.alpha_source] for gist in modelled})
        alphas = span((gist.alpha for gist in modelled), 2)
        yield f"The beta-binomial's α ({alphas}) was {listed(sources, 'or')}."
    if tested and set(used) != {"majumder"}:
        yield "We also give the binomial p-value (Majumder et al. 2013)."
    if tested.sum("adjusted") > 1:
        yield "The Holm and Benjamini–Hochberg values cover all tests, and are model-based."
    for cause, words in AMENDMENTS.items():
        if count := sum(lineups for gist, lineups in shown.items() if cause in gist.amended):
            yield f"For {counted(count, 'lineup')}, {words}."


def _comparison(model: Comparison) -> Iterator[str]:
    adjusted = f", adjusted for {listed(model.adjusted_for)}" if model.adjusted_for else ""
    within = f", within each level of {model.within}" if model.within else ""
    yield (
        f"We modelled whether an answer included the data by logistic regression on {model.factor}"
        f"{adjusted}, with random intercepts for observer and data set, fitted by the Laplace"
        f" approximation. We give odds ratios with 95% Wald intervals{within}; those that compare"
        " data sets use Student's t."
    )
    if tested := [test.factor for test in model.interactions]:
        corrected = ", with Holm's correction" * (len(tested) > 1)
        yield f"We tested the interaction with {listed(tested)} by likelihood ratio{corrected}."
    if model.targets:
        yield "The odds of one target against another come from the answers with one alone."
    if model.time.status == "fitted":
        yield "Log response time was modelled likewise, by a linear mixed model."


def _models(models: Models) -> Iterator[str]:
    if models.overall and models.overall.pick_share.bca:
        yield (
            "Detection rates are shares of picks, with 95% percentile and BCa intervals from"
            f" {RESAMPLES:,} bootstrap resamples of observers."
        )
    if models.comparison.status == "fitted":
        yield from _comparison(models.comparison)
    if models.skill.status == "fitted":
        yield (
            "Observers' skill was estimated by a logistic model with a random slope on effect size"
            " (Majumder et al. 2013), fitted by adaptive Gauss–Hermite quadrature."
        )
