"""A whole study in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE, PHONE_ON_ITS_SIDE, SHORT_PHONE, serious_findings

PAGE = {
    "consent": {"text": "We store **your choices**.", "version": "2027-01"},
    "questions": [
        {"name": "hand", "text": "Which hand?", "options": ["Left", "Right"], "required": True},
        {"name": "field", "text": "Your field?"},
    ],
    "confidence": ["Guessing", "Unsure", "Fairly sure", "Certain"],
    "reasons": ["Trend", "Clusters", "Outliers"],
    "debrief": "One plot showed real data.",
}


@pytest.fixture(scope="module")
def full(api):
    roles = {"shown": "example", "tried": "practice", "first": "test", "second": "test"}
    return api.open_study(
        [api.lineup(name, role=role) for name, role in roles.items()],
        practice_pass_mark=1,
        picks={"min": 0, "max": 2},
        page=PAGE,
    )


@pytest.fixture(scope="module")
def plain(api):
    return api.open_study(2)


def tick(visitor, *labels):
    for label in labels:
        visitor.view.get_by_label(label, exact=True).click()


def begin(visitor):
    visitor.click("I agree to take part")
    tick(visitor, "Left")
    visitor.click("Continue")
    visitor.click("Start")


def test_a_study_is_completed_by_mouse_and_every_screen_passes_axe(
    full, new_tab, visit, stack, stored_observers, stored_answers
):
    visitor = visit(full, "?id=mouse")
    tab, findings, requested = visitor.view, [], []
    tab.on("request", lambda request: requested.append(request.url))
    tab.reload()

    def audit(words):
        visitor.sees(words)
        findings.extend(serious_findings(tab))

    audit("We store")
    visitor.click("I agree to take part")
    audit("Which hand?")
    tick(visitor, "Right")
    tab.get_by_label("Your field?").fill("Botany")
    visitor.click("Continue")
    audit(f"The plot that differs: {full.data_panels('shown')[0]}")
    visitor.click("Start")

    # Half of the picks are right, which passes.
    practice = sorted([data := visitor.data_panel(1), data % 20 + 1])
    tick(visitor, *(f"Plot {panel}" for panel in practice), "Trend", "Certain")
    visitor.click("Submit")
    audit("That is right.")
    visitor.click("Continue")

    visitor.at_trial(2)
    tick(visitor, "Plot 7", "Plot 3", "Plot 9", "Clusters", "Other", "Unsure")
    tab.get_by_label("Your reason").fill("a gap, 2 wide")
    audit("Your choice: 3, 7")
    visitor.click("Submit")

    visitor.at_trial(3)
    tick(visitor, "Plot 2", "None of them", "Guessing")
    visitor.click("Submit")
    audit("One plot showed real data.")

    person = stored_observers(full)[-1]
    assert visitor.code() == person.completion_code
    assert person.consent_version == "2027-01"
    assert person.personal_answers == {"hand": "Right", "field": "Botany"}
    assert [(row.choice, row.confidence, row.reason) for row in stored_answers(full)[-3:]] == [
        (practice, "Certain", "Trend"),
        ([3, 7], "Unsure", "Clusters; Other: a gap, 2 wide"),
        ([], "Guessing", None),
    ]
    assert findings == []
    assert {url[: len(stack.url)] for url in requested} == {stack.url}
    assert tab.context.storage_state() == {"cookies": [], "origins": []}


def test_a_study_is_completed_by_keyboard(full, visit, stored_answers):
    visitor = visit(full, "?id=keyboard")

    def press(keys):
        for key in keys.split():
            visitor.view.keyboard.press(key)

    for screen, keys in {
        "We store": "Tab Enter",
        "Which hand?": "Tab Space Enter",
        "Instructions": "Tab Enter",
    }.items():
        visitor.sees(screen)
        press(keys)
    rating = "Tab Tab Space Tab Tab Tab Tab ArrowDown Enter"
    practice = visitor.data_panel(1)
    press(f"{' '.join(str(practice))} Space {rating}")
    visitor.sees("That is right.")
    press("Enter")
    visitor.at_trial(2)
    press(f"Tab ArrowRight ArrowDown Space ArrowLeft Space {rating}")
    visitor.at_trial(3)
    press(f"1 9 Space {rating}")

    assert visitor.code()
    assert [row.choice for row in stored_answers(full)[-3:]] == [[practice], [6, 7], [19]]


@pytest.mark.parametrize("window", [LAPTOP, PHONE, SHORT_PHONE, PHONE_ON_ITS_SIDE])
def test_the_lineup_fits_the_window_and_a_touch_picks_the_panel_under_it(full, visit, window):
    name = f"touch-{window['width']}"
    trial = full.arrive(name).trial
    visitor = visit(full, f"?id={name}", viewport=window, has_touch=True)
    visitor.at_trial(1)
    image = visitor.view.locator(".lineup img")
    box, panel = image.bounding_box(), trial["rectangles"][13]
    scale = box["width"] / trial["width"]

    visitor.view.touchscreen.tap(
        box["x"] + scale * (panel["x"] + 0.9 * panel["width"]),
        box["y"] + scale * (panel["y"] + 0.9 * panel["height"]),
    )

    visitor.sees("Your choice: 14")
    assert box["height"] == pytest.approx(scale * trial["height"], abs=1)
    assert box["height"] > 0.33 * window["height"]
    submit = visitor.view.get_by_role("button", name="Submit")
    for part in (image, visitor.view.locator(".scale"), submit):
        expect(part).to_be_in_viewport(ratio=0.99)
    size = "({width: document.body.scrollWidth, height: document.documentElement.scrollHeight})"
    assert visitor.view.evaluate(size) == window


def test_a_phone_enlarges_the_panels_and_that_is_recorded(plain, visit, stored_answers):
    visitor = visit(plain, viewport=SHORT_PHONE, has_touch=True)
    visitor.click("Start")
    fitted = visitor.panel(19).bounding_box()["width"]

    visitor.click("Enlarge")
    enlarged = visitor.panel(19).bounding_box()["width"]
    visitor.panel(19).tap()
    assert serious_findings(visitor.view) == []
    visitor.click("Submit")
    visitor.answer(2)

    assert visitor.code()
    first, second = stored_answers(plain)[-2:]
    assert enlarged > 140
    assert first.choice == [19]
    assert first.measurements["enlargement"] == pytest.approx(enlarged / fitted, abs=0.05)
    assert first.measurements["display_width"] == second.measurements["display_width"]
    exported = {float(row["page_enlargement"] or 1) for row in plain.responses()}
    assert exported == {1, first.measurements["enlargement"]}
    assert second.measurements["enlargement"] == 1


def test_agreeing_in_a_translated_page_is_agreeing(full, visit):
    visitor = visit(full, "?id=translated")
    visitor.sees("We store")
    wrap = "buttons => buttons.forEach(b => b.innerHTML = `<font>${b.innerHTML}</font>`)"
    visitor.view.get_by_role("button").evaluate_all(wrap)

    visitor.view.locator("font").first.click()

    visitor.sees("Which hand?")


def test_a_held_key_does_not_skip_the_feedback(full, visit):
    full.arrive("heavy")
    visitor = visit(full, "?id=heavy")
    keyboard = visitor.view.keyboard
    tick(visitor, f"Plot {visitor.data_panel(1)}", "Trend", "Certain")

    for _ in range(2):
        keyboard.down("Enter")
        visitor.sees("That is right.")

    keyboard.up("Enter")
    keyboard.press("Enter")
    assert visitor.at_trial(2)


def test_a_double_click_on_start_picks_no_panel(plain, visit):
    visitor = visit(plain)
    visitor.click("Start")
    visitor.at_trial(1)
    panel, mouse = visitor.panel(8), visitor.view.mouse
    expect(panel).to_be_enabled()

    panel.hover()
    mouse.down(click_count=2)
    mouse.up(click_count=2)

    assert not panel.is_checked()


def test_an_incomplete_answer_is_not_sent(full, visit, stored_answers):
    full.arrive("hasty")
    before = len(stored_answers(full))
    visitor = visit(full, "?id=hasty")
    visitor.at_trial(1)

    for labels, request in [((), "Pick up to 2"), (["Plot 1"], "reason"), (["Trend"], "certain")]:
        tick(visitor, *labels)
        visitor.click("Submit")
        expect(visitor.view.locator(".status")).to_contain_text(request)

    assert len(stored_answers(full)) == before


def test_a_single_pick_moves_and_outlasts_a_double_click(plain, visit):
    plain.arrive("undecided")
    visitor = visit(plain, "?id=undecided")
    visitor.panel(4).click()
    visitor.panel(11).dblclick()

    expect(visitor.view.locator(".status")).to_have_text("Your choice: 11")


def test_declining_stores_nothing(full, visit, stored_observers):
    before = len(stored_observers(full))
    visitor = visit(full, "?id=decliner")

    visitor.click("I do not agree")

    visitor.sees("You chose not to take part")
    assert len(stored_observers(full)) == before


def test_a_failed_practice_stays_failed(full, visit):
    visitor = visit(full, "?id=unlucky")
    begin(visitor)
    practice = visitor.data_panel(1)
    tick(visitor, f"Plot {practice % 20 + 1}", "Trend", "Certain")
    visitor.click("Submit")
    visitor.sees(f"The plot that differs: {practice}")

    visitor.view.reload()

    for browser in (visitor, visit(full, "?id=unlucky")):
        browser.sees("The study ends here")


def test_reload_back_a_second_tab_and_a_new_browser_show_the_same_open_trial(
    plain, visit, site, stored_answers
):
    visitor = visit(plain, "?id=restless")
    visitor.click("Start")
    visitor.answer(1)
    tab, shown = visitor.view, visitor.at_trial(2)

    tab.reload()
    assert visitor.at_trial(2) == shown
    tab.goto(site.origin)
    tab.go_back()
    assert visitor.at_trial(2) == shown
    assert visit(plain, url=tab.url).at_trial(2) == shown
    visitor.view = tab.context.new_page()
    visitor.view.goto(tab.url)
    assert visitor.at_trial(2) == shown

    visitor.answer(2, panel=5)
    code = visitor.code()
    visitor.view = tab
    visitor.answer(2, panel=6)
    assert visitor.code() == code
    assert (stored_answers(plain)[-1].choice, stored_answers(plain)[-1].reloads) == ([5], 4)


def test_an_unexpanded_placeholder_or_a_wrong_code_gets_a_plain_message(plain, visit):
    visit(plain, "?PROLIFIC_PID={{%PROLIFIC_PID%}}").sees("This link is incomplete")
    visit(plain, "?id=").sees("This link is incomplete")
    visit(plain, "0").sees("This link is incomplete")


def test_a_small_window_must_grow_before_the_study_begins(api, visit):
    study = api.open_study(1, page={"min_window": {"width": 900, "height": 600}})
    visitor = visit(study, viewport=PHONE)
    visitor.sees("at least 900 × 600 pixels")

    visitor.view.set_viewport_size(LAPTOP)

    visitor.sees("Instructions")


def test_the_researchers_words_replace_ours_and_stay_text(api, visit):
    markup = "</script><img src=x onerror=alert(1)> {{ 7 * 7 }}"
    page = {
        "language": "de",
        "instructions": f"*Bitte* {markup} [a](javascript:alert(1)) ![b](http://localhost/b.png)",
        "reasons": [markup],
        "texts": {"start": "Los", "progress": "{number} von {total}"},
    }
    study = api.open_study(1, title=markup, question=markup, page=page)
    visitor = visit(study)
    tab = visitor.view

    expect(tab.locator(".prose em")).to_have_text("Bitte")
    expect(tab.locator(".prose")).to_contain_text(markup)
    assert tab.locator("img, a[href^=javascript]").count() == 0
    visitor.click("Los")
    visitor.sees("1 von 1")
    expect(tab.get_by_role("heading")).to_have_text(markup)
    expect(tab.get_by_label(markup)).to_be_visible()
    assert (tab.title(), tab.get_attribute("html", "lang")) == (markup, "de")
