"""The report, in a real browser."""

import contextlib
import html

import pytest
from playwright.sync_api import expect

from oddplot.report.page import render
from oddplot.store.experiments import find_experiment
from oddplot_api.reports import gathering
from oddplot_api.results.models import FittedModels
from tests.support.analysis import run_analyze
from tests.support.browser import LAPTOP, PHONE, serious_findings
from tests.support.waiting import eventually

MARKUP = '"><b id=made>x<script>window.ran=1<\u2215script>{{7*7}}&amp;'
NAME = "50% #1? " + MARKUP


@contextlib.contextmanager
def opened(browser, address, **options):
    """A script error or a blocked request fails the test."""
    faults = []
    with browser.new_context(**{"viewport": LAPTOP, **options}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.goto(address)
        yield page
    assert faults == []


@pytest.fixture(scope="module")
def study(api):
    lineups = [
        api.lineup(name, factors={"design": design, MARKUP: design + MARKUP})
        for name, design in [(NAME, MARKUP), ("plain", "plain")]
    ]
    study = api.open_study(lineups, title=MARKUP, question=MARKUP, evaluations_per_lineup=3)
    answers = {answer["image_url"]: answer["data_panel"] for answer in study.all("/answers")}
    for number in range(3):
        observer = study.arrive(f"person-{number}")
        while observer.trial:
            observer.answer(answers[observer.trial["image_url"]], reason=MARKUP, confidence=MARKUP)
    study.results()
    eventually(lambda: study.get("/models")["up_to_date"])
    return study


def shows_the_lineups(page, study):
    card = page.locator("article").first
    card.scroll_into_view_if_needed()
    expect(card.locator("img")).not_to_have_js_property("naturalWidth", 0)
    lineup, answer = study.all("/lineups")[0], study.all("/answers")[0]
    box = lineup["layout"]["rectangles"][answer["data_panel"][0] - 1]
    frame = card.locator("rect.data")
    assert {side: int(frame.get_attribute(side)) for side in box} == box
    expect(card).to_contain_text("The data drew 3 of 3 picks, more than chance")


def test_the_live_page_asks_to_sign_in_and_keeps_text_as_text(browser, stack, study):
    with opened(browser, f"{stack.url}{study.path}/report") as page:
        page.locator("[name=key]").fill(stack.key)
        page.get_by_role("button", name="Sign in").click()
        shows_the_lineups(page, study)
        assert stack.key not in page.content() + page.url
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect(page.locator("article h3").first).to_contain_text(NAME)
        for section in ("#detection", "#answers", "#methods"):
            expect(page.locator(section)).to_contain_text(MARKUP)
        assert (page.locator("#made").count(), page.locator("script").count()) == (0, 1)
        assert serious_findings(page) == []
    logs = "".join(log.read_text() for log in (stack.data_dir / "logs").glob("*.log"))
    assert "/report" in logs
    assert stack.key not in logs


def test_the_live_page_lists_the_rates_of_its_lineups_and_sums_up_all(study):
    for find, listed in [("plain", 1), ("nothing", 0)]:
        page = study.api.get(f"{study.path}/report", params={"find": find}).text
        assert "<strong>2 of the 2 lineups</strong>" in page
        assert page.count("<article") == page.count('"Detection rates by lineup" tab') == listed


def test_the_download_needs_no_server_and_fits_a_phone(browser, study, tmp_path):
    (tmp_path / "report.html").write_bytes(study.api.get(f"{study.path}/report.html").content)
    with opened(browser, (tmp_path / "report.html").as_uri(), offline=True, viewport=PHONE) as page:
        shows_the_lineups(page, study)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        expect(page.locator(".methods")).to_contain_text("We received 6 responses from 3 observers")


def test_many_lineups_are_paged_searched_and_linked(browser, tmp_path):
    content = "observer,lineup,panels,data_panel,choice\n" + "".join(
        f"o{observer},lineup-{number:02},20,1,{1 + (number > 4)}\n"
        for number in range(1, 41)
        for observer in range(3)
    )
    run_analyze(content, f"--report={tmp_path / 'report.html'}")
    with opened(browser, (tmp_path / "report.html").as_uri()) as page:
        lineups, shown = page.locator("#lineups"), page.locator("article:visible h3")
        expect(shown).to_have_count(6)
        lineups.get_by_role("button", name="Next").click()
        expect(shown.first).to_contain_text("lineup-07")
        lineups.get_by_role("combobox").select_option("significant")
        expect(shown).to_have_count(4)
        page.get_by_role("searchbox", name="Search verdicts").fill("lineup-33")
        page.get_by_role("link", name="lineup-33").click()
        expect(page.locator("#lineup-33")).to_be_in_viewport()


def test_printing_opens_what_is_closed_fits_the_paper_and_states_the_filter(browser, tmp_path):
    content = "observer,lineup,panels,data_panel,choice,conventional_p\n" + "".join(
        f"o{observer},{'long_name_' * 9}{number:02},20,1,{1 + (number > 4)},0.0001234\n"
        for number in range(1, 21)
        for observer in range(30)
    )
    run_analyze(content, f"--report={tmp_path / 'report.html'}")
    a4 = {"width": 688, "height": 1000}
    with opened(browser, (tmp_path / "report.html").as_uri(), viewport=a4) as page:
        expect(page.get_by_role("columnheader", name="Majumder's p")).to_be_visible()
        expect(page.locator("th:text-is('Rank')")).to_be_hidden()
        page.get_by_role("combobox", name="Filter verdicts").select_option("significant")
        page.emulate_media(media="print")
        assert page.locator("th:text-is('Rank')").evaluate("cell => cell.checkVisibility()")
        expect(page.get_by_text("Filtered by “significant”: only 4 of 20")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= a4["width"]
        expect(page.locator(".tabs")).to_be_hidden()
        expect(page.locator("#models")).to_contain_text("It takes evaluations at two or more sizes")


def test_the_live_page_keeps_its_place_through_an_outage_and_an_update(browser, stack, api):
    study = api.open_study(7, evaluations_per_lineup=1)
    headers = {"Authorization": f"Bearer {stack.key}"}
    with browser.new_context(viewport=LAPTOP, extra_http_headers=headers) as context:
        page = context.new_page()
        page.clock.install()
        page.goto(f"{stack.url}{study.path}/report")
        lineups = page.locator("#lineups")
        lineups.get_by_role("searchbox").fill("lineup")
        lineups.get_by_role("button", name="Next").click()
        lineups.get_by_role("searchbox").focus()
        lineups.evaluate("section => section.scrollIntoView()")
        place = lineups.bounding_box()["y"]

        context.set_offline(True)
        page.clock.fast_forward(31_000)
        expect(page.get_by_text("The server does not answer")).to_be_visible()
        study.arrive("person").finish()
        study.results()
        context.set_offline(False)
        page.clock.fast_forward(6_000)

        expect(page.locator("article:visible")).to_contain_text(["The data drew 1 of 1 pick"])
        expect(page.locator("article:visible h3")).to_contain_text(["lineup-7"])
        expect(page.get_by_text("The server does not answer")).to_be_hidden()
        expect(lineups.get_by_role("searchbox")).to_be_focused()
        assert lineups.bounding_box()["y"] == pytest.approx(place, abs=2)
        back = page.get_by_role("link", name="Back to the study")
        expect(back).to_have_attribute("href", f"/studies/{study.id}")


def test_the_live_page_of_a_large_study_lists_a_part_and_searches_the_rest(browser, stack, api):
    study = api.open_study([api.lineup(f"n{n}", factors={"tens": n // 10}) for n in range(130)])
    headers = {"Authorization": f"Bearer {stack.key}"}
    with browser.new_context(viewport=LAPTOP, extra_http_headers=headers) as context:
        page = context.new_page()
        page.goto(f"{stack.url}{study.path}/report")
        expect(page.locator("article")).to_have_count(120)
        page.get_by_role("button", name="Next part").click()
        expect(page.locator("article")).to_have_count(10)
        page.get_by_role("searchbox", name="Search all lineups").fill("tens=1.0 5")
        page.keyboard.press("Enter")
        expect(page.locator("article h3")).to_contain_text(["n15"])
        expect(page.get_by_text("This page lists 1 of the 130 lineups")).to_be_visible()


def test_a_search_for_a_level_finds_that_level_only(browser, tmp_path):
    content = "observer,lineup,panels,data_panel,choice,effect,n,mean\n" + "".join(
        f"o,k={number}x,20,1,1,{effect},{n},10\n"
        for number, (effect, n) in enumerate([(0, 10), (0.3, 100), (0.3, 10), (0.35, 100)] * 2)
    )
    run_analyze(content, f"--report={tmp_path / 'report.html'}")
    searches = {"effect=0": 2, "effect=0.30": 4, "n=10": 4, "effect=0.3 n=10": 2, "k=3": 1}
    with opened(browser, (tmp_path / "report.html").as_uri()) as page:
        for words, count in searches.items():
            page.locator("#lineups").get_by_role("searchbox").fill(words)
            expect(page.locator("article:visible")).to_have_count(count)


def test_a_running_study_shows_coverage_and_drop_outs_and_no_verdict(api):
    study = api.open_study(2, idle_minutes=0.002, simulated=True)
    assert study.get("/models", wait=60)["models"]["observers"] == []
    assert "No lineup has a verdict yet" in api.get(f"{study.path}/report").text
    study.arrive("stays").finish()
    study.arrive("leaves").judge()
    eventually(lambda: study.all("/observers")[1]["progress"] == "dropped_out")
    study.results()
    page = " ".join(api.get(f"{study.path}/report").text.split())
    assert "2 simulated observers arrived: 1 finished, and 1 dropped out" in page
    assert all(words in page for words in ("Coverage", "Drop-outs", "no person took part"))
    assert "There is no verdict yet: 2 of 20 evaluations are in" in page


def test_the_methods_count_what_was_shown_and_say_that_data_were_simulated(api, tmp_path):
    grid = {"name": "grid", "simulate": {"model": "slope", "n": 20, "effect": [0, 0.3, 1]}}
    others = [api.lineup(role, role=role) for role in ("example", "practice", "check")]
    study = api.open_study([grid, *others], lineups_per_observer=3)
    study.arrive("researcher", code=study.experiment["preview_code"]).finish()
    page = api.get(f"{study.path}/report").text
    assert "we showed 0 lineups, out of 3 planned." in page
    assert "We also showed" not in page

    study.arrive("person").finish()
    study.results()
    page = html.unescape(api.get(f"{study.path}/report").text)
    for words in (
        "we showed 2 lineups of 20 panels, out of 3 planned.",
        "We also showed 1 worked example, 1 practice lineup and 1 attention check.",
        "The data of 2 lineups were simulated from oddplot's slope model.",
        "Null data came from oddplot's lm method. The panels were scatter plots.",
        "Each observer judged 4 lineups in all",
    ):
        assert words in page
    run_analyze(api.get(f"{study.path}/responses.csv").content, f"--report={tmp_path / 'r.html'}")
    assert "The data of 2 lineups were simulated." in (tmp_path / "r.html").read_text()


def test_a_download_says_what_it_lacks(study, database, monkeypatch):
    first_image = study.api.get(study.all("/lineups")[0]["image_url"]).content
    monkeypatch.setattr(gathering, "MAX_EMBEDDED_BYTES", len(first_image))
    failed = FittedModels(up_to_date=False, as_of=None, error="why", simulated=False, models=None)
    report = gathering.self_contained(find_experiment(database, study.id), failed)
    assert list(report.pictures) == [NAME]
    page = render(report)
    assert "models are missing, because the fit failed: why" in page
    assert "the images of the first 1 lineup only" in page
