"""Models as text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from oddplot.report import findings, wording
from oddplot.report.wording import number, p_value, percent
from oddplot.stats.models.base import Interval, NotFitted
from oddplot.stats.models.comparison import Comparison
from oddplot.stats.models.contrasts import OutcomeModel
from oddplot.stats.models.rates import DetectionRate
from oddplot.stats.models.summary import Models
from oddplot.stats.result_text import aligned, printable


def models_text(models: Models, by: Sequence[str] = ()) -> str:
    """The main findings, with rates by the columns in `by`, or else by every factor."""
    return "\n\n".join(_sections(models, by))


def _sections(models: Models, by: Sequence[str]) -> Iterator[str]:
    if models.stopped_early:
        yield "Lineups stopped early, which biases the detection rates and the skill model."
    if models.overall:
        yield _rates("detection", [models.overall])
    for factor, levels in models.detection_rates.items():
        if factor in by or (not by and factor != "lineup" and len(levels) > 1):
            yield _rates(factor, levels)
    for target, tables in models.target_rates.items():
        for factor, levels in tables.items():
            if factor in ("all", *by) or (not by and len(levels) > 1):
                yield _rates(f"{target}, by {factor}".removesuffix(", by all"), levels)
    yield comparison_text(models.comparison)
    yield _skill(models)
    yield aligned(
        ["rule", "responses left", "observers left"],
        *(
            [wording.RULE_NAMES[step.rule], f"{step.responses_left:,}", f"{step.observers_left:,}"]
            for step in models.exclusions
            if step.removed or step.rule == "received"
        ),
    )


def _rates(factor: str, levels: Sequence[DetectionRate]) -> str:
    def shares(ends: Interval | None) -> str:
        return " to ".join(map(percent, ends)) if ends else "–"

    return aligned(
        [factor, "evaluations", "x/K", "95% BCa", "95% percentile", "visual power"],
        *(
            [
                rate.level,
                f"{rate.evaluations:,}",
                percent(rate.pick_share.value),
                shares(rate.pick_share.bca),
                shares(rate.pick_share.percentile),
                percent(rate.visual_power.value),
            ]
            for rate in levels
        ),
    )


def comparison_text(comparison: Comparison | NotFitted) -> str:
    if comparison.status != "fitted":
        return _not_fitted("Comparison", comparison)
    return "\n\n".join(
        "\n".join(_outcome(outcome, outcome.model))
        if outcome.model.status == "fitted"
        else _not_fitted(outcome.title, outcome.model)
        for outcome in findings.outcomes(comparison)
    )


def _outcome(outcome: findings.Outcome, model: OutcomeModel) -> Iterator[str]:
    def place(within: str | None, level: str) -> str:
        return f"{'pooled' if within is None else within}: {level}" if model.within else level

    yield _paragraph(findings.finding(model, outcome.subject))
    heading = place(model.within, model.factor)
    if outcome.is_contest and model.estimates:
        yield aligned(
            [heading, "answers", *outcome.headings, "95% interval"],
            *(
                [
                    place(row.within, row.level),
                    f"{row.answers:,}",
                    outcome.observed(row),
                    findings.ratio(row.fitted),
                    findings.interval(row),
                ]
                for row in model.estimates
            ),
        )
    yield aligned(
        [heading, outcome.ratio, "95% interval", "p", "Holm"],
        *(
            [
                place(row.within, findings.pair(row)),
                findings.ratio(row.ratio),
                findings.interval(row),
                p_value(row.p_value),
                p_value(row.holm),
            ]
            for row in model.contrasts
        ),
    )
    yield _paragraph(" ".join(findings.basis(outcome)))
    yield from (_paragraph(f"Note: {note}") for note in model.notes)


def _not_fitted(title: str, model: NotFitted) -> str:
    return _paragraph(f"{title}: {model.status.replace('_', ' ')}. {model.reason}")


def _paragraph(text: str) -> str:
    lines = textwrap.wrap(text, 100, break_on_hyphens=False)
    return "\n".join(printable(line.replace("\xa0", " ")) for line in lines)


def _skill(models: Models) -> str:
    skill = models.skill
    if skill.status != "fitted":
        return _not_fitted("Skill", skill)
    return (
        f"Skill: slope {number(skill.slope)} (standard error {number(skill.slope_se, 2)}),"
        f" with variance {number(skill.slope_variance, 2)} between observers."
    )
