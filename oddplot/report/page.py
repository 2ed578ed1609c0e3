"""Writing a report as one HTML page that asks nothing of any other site."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from urllib.parse import parse_qsl, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from oddplot.report import charts, findings, overlay, wording
from oddplot.report.contents import Report
from oddplot.report.methods import methods
from oddplot.stats.models.conduct import Mention
from oddplot.stats.models.screening import Rule
from oddplot.stats.result_text import data_panel_text

MAX_OBSERVERS_LISTED = 2000


def render(report: Report) -> str:
    results, models = report.results, report.models
    query = urlencode(report.request.model_dump(exclude_defaults=True), doseq=True)
    skills = models.skill.observers if models and models.skill.status == "fitted" else []
    return (
        _environment()
        .get_template("report.html")
        .render(
            report=report,
            results=results,
            overview=report.overview,
            models=models,
            fieldwork=report.fieldwork,
            factors=[
                factor
                for factor, levels in (models.detection_rates if models else {}).items()
                if factor != "lineup" and len(levels) > 1
            ],
            query=query,
            asked=parse_qsl(query),
            outcomes=report.overview.by("outcome"),
            methods=methods(report),
            p_value_columns=[
                method
                for method in wording.METHOD_NAMES
                if any(result.p_values[method] is not None for result in results)
            ],
            blank_sizes={
                r.panels for r in results if not overlay.fits(report.pictures.get(r.name))
            },
            observers=models.most_flagged(MAX_OBSERVERS_LISTED) if models else [],
            skills={skill.observer: skill for skill in skills},
            declared_rules=_declared_rules(report),
            confidence=_confidence_in_order(report),
        )
    )


def _declared_rules(report: Report) -> list[Rule]:
    """These are listed even if they removed nobody."""
    if not report.fieldwork:
        return []
    study = report.fieldwork.study
    declared: dict[Rule, bool] = {
        "failed_practice": study.practice_pass_mark > 0,
        "failed_checks": study.exclude.max_failed_checks is not None,
        "too_fast": study.exclude.min_median_seconds is not None,
    }
    return [rule for rule, applies in declared.items() if applies]


def _confidence_in_order(report: Report) -> list[Mention]:
    """By the study's scale. Without one, numbers go by size, and words by how well they did."""
    if not report.models or not report.models.confidence:
        return []
    scale = report.fieldwork.study.page.confidence if report.fieldwork else []
    return sorted(
        report.models.confidence.commonest,
        key=lambda step: (
            scale.index(step.text) if step.text in scale else len(scale),
            (len(step.text), step.text) if step.text.isdigit() else (0, ""),
            step.pick_share or 0,
        ),
    )


def template_file(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text("utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    style = template_file("common.css") + template_file("report.css")
    script = template_file("report.js") + template_file("live.js")
    script_digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    environment.globals.update(
        charts=charts,
        findings=findings,
        overlay=overlay,
        wording=wording,
        data_panel_text=data_panel_text,
        style=Markup(style),
        script=Markup(script),
        script_digest=script_digest,
    )
    environment.filters.update(
        number=wording.number, percent=wording.percent, p=wording.p_value, counted=wording.counted
    )
    return environment
