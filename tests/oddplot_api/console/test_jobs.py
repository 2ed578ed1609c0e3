"""Whole jobs, done in the browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE, serious_findings
from tests.support.files import TABLES
from tests.support.researcher import Study
from tests.support.samples import numbered, written

MARKUP = "<b>Teeth</b> & 'more'"


@pytest.fixture
def console(stack, new_tab):
    tab = new_tab()
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto(stack.url)
    tab.get_by_label("API key").fill(stack.key)
    press(tab, "Sign in")
    sees(tab, "Sign out")
    return tab


def press(tab, name):
    named = {"name": name, "exact": True}
    tab.get_by_role("button", **named).or_(tab.get_by_role("link", **named)).first.click()


def sees(tab, words):
    expect(tab.get_by_text(words).first).to_be_visible()


def drop(tab, path, words):
    """As the desktop does it, which a script in the page cannot imitate for a folder."""
    box, tools = tab.get_by_text(words).bounding_box(), tab.context.new_cdp_session(tab)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": box["x"] + 5, "y": box["y"] + 5, "data": data}
        tools.send("Input.dispatchDragEvent", event)


def is_usable(tab, name):
    assert serious_findings(tab) == []
    for size in (PHONE, LAPTOP):
        tab.set_viewport_size(size)
        assert tab.evaluate("document.documentElement.scrollWidth") <= size["width"], name


def launched(tab, api):
    press(tab, "Launch the study")
    sees(tab, "Invite observers")
    return Study(api, api.wait_until_drawn(tab.url.rpartition("/")[2]))


def test_a_lecturer_goes_from_a_table_to_the_reveal(console, api, oddplot, tmp_path):
    is_usable(console, "studies")
    press(console, "New study")
    sees(console, "From a table")
    is_usable(console, "new")
    drop(console, TABLES / "toothgrowth.csv", "Drop a file")
    expect(console.get_by_alt_text("A lineup of 20 plots")).to_be_visible()
    console.get_by_label("Groups").select_option("dose")
    expect(console).to_have_url(re.compile("x=dose"))
    press(console, "Keep, and add another")
    sees(console, "Kept for the study")
    press(console, "Is this normal?")
    sees(console, "samples from a normal distribution")
    console.get_by_label("Title").fill(MARKUP)
    console.get_by_label("A class or an audience").check()
    is_usable(console, "builder")

    with console.expect_download() as download:
        press(console, "Download the definition")
    download.value.save_as(tmp_path / "study.yaml")
    (tmp_path / "toothgrowth.csv").symlink_to(TABLES / "toothgrowth.csv")
    assert "2 lineups" in oddplot("render", tmp_path / "study.yaml", "--out", tmp_path).output

    study = launched(console, api)
    expect(console.get_by_role("heading", level=1)).to_contain_text(f"{MARKUP} open")
    is_usable(console, "study")
    console.goto(f"{console.url}/room/1")
    sees(console, "Scan the code")
    for number in range(25):
        study.arrive(f"student-{number}").finish(correctly=number > 4)
    sees(console, "25 finished")
    is_usable(console, "room")

    press(console, "Close, and show the picks")
    sees(console, "Which one holds the data?")
    assert "data" not in console.locator(".picture").inner_html()
    is_usable(console, "picks")
    press(console, "Reveal the data")
    name, result = next(iter(study.results().items()))
    sees(console, f"The data are in panel {study.data_panels(name)[0]}")
    sees(console, "more than chance readily explains")
    assert (result["evaluations"], result["amended"]) == (25, [])
    is_usable(console, "reveal")


@pytest.mark.parametrize("table", ["iris", "warpbreaks", "lynx"])
def test_every_question_that_is_offered_gives_a_lineup(api, table):
    page = api.get(f"/new/table/{api.table(table)}").text
    questions = re.findall(r'<a href="([^"]*question=\w+)"', page)
    assert len(questions) >= 3
    for address in (question.replace("&amp;", "&") for question in questions):
        plots = re.search(r'name="plot".*?</select>', api.get(address).text)[0]
        for plot in re.findall(r'value="(\w+)"', plots):
            assert "data:image/png" in api.get(f"{address}&plot={plot}").text, (address, plot)


def test_a_model_is_offered_only_responses_that_it_can_fit_whatever_their_names(api):
    rows = "".join(f"{n**2 % 7.5},{'abc'[n % 3]},{'ny'[n % 2]},{n % 5}\n" for n in range(30))
    table = api.post("/v1/datasets", content=f"TRUE,town,cured,dose\n{rows}").json()
    page = api.get(f"/new/table/{table['id']}?question=model&y=TRUE&x=town").text
    offered = re.findall(r'value="(\w+)"', re.search(r'name="y".*?</select>', page)[0])
    assert offered == ["TRUE", "dose", "cured"]
    assert "data:image/png" in page


def test_a_table_that_needs_an_option_gets_it_without_being_chosen_again(console, stack):
    table = "größe,gewicht\n1,2\n2,3\n3,5\n4,4\n".encode("windows-1252")
    console.goto(f"{stack.url}/new")
    file = {"name": "Maße.csv", "mimeType": "text/csv", "buffer": table}
    console.get_by_label("Choose a table").set_input_files(file)
    expect(console.get_by_role("alert")).to_contain_text("encoding")
    console.get_by_label("If a message asks").fill("encoding=windows-1252")
    press(console, "Read the table")
    sees(console, "Maße.csv: 4 rows of größe, gewicht")


def test_a_column_in_doubt_is_explained_once_and_not_offered(api):
    rows = "".join(f"{day}/02/2026,{day % 2},{day**2}\n" for day in range(1, 9))
    table = api.post("/v1/datasets", content=f"day,side,size\n{rows}").json()
    page = api.get(f"/new/table/{table['id']}").text
    assert page.count("date_order=dmy") == 1
    assert "data:image/png" in page
    assert 'value="day"' not in page


def test_a_table_that_is_useless_without_a_column_in_doubt_is_asked_about(console, stack):
    console.goto(f"{stack.url}/new")
    file = {"name": "ages.csv", "mimeType": "text/csv", "buffer": b"age\n21\n34\nover 60\n45\n"}
    console.get_by_label("Choose a table").set_input_files(file)
    expect(console.get_by_role("alert")).to_contain_text("missing='over 60'")
    console.get_by_label("If a message asks").fill("missing='over 60'")
    press(console, "Read the table")
    sees(console, "ages.csv: 4 rows of age")


def test_a_folder_of_images_is_mended_checked_and_launched(console, stack, api, tmp_path):
    images = {"a.png": numbered(range(1, 21), 5), "b.png": numbered([""] * 20, 5)}
    written(tmp_path, {**images, "manifest.csv": "image,data_panel\na.png,21\nc.png,2\n"})
    console.goto(f"{stack.url}/new")
    console.get_by_label("Choose a folder").set_input_files(tmp_path)
    expect(console.get_by_role("alert").get_by_role("listitem")).to_have_count(2)
    is_usable(console, "bad-rows")

    written(tmp_path, {"manifest.csv": "image,data_panel\na.png,7\nb.png,2\n"})
    drop(console, tmp_path, "Drop a folder")
    sees(console, "20 click areas")
    sees(console, "Observers answer with numbered buttons")
    is_usable(console, "areas")
    study = launched(console, api)
    assert study.data_panels("a") == [7]

    press(console, "Retire b")
    sees(console, "retired")
    press(console, "Settings")
    console.get_by_label("Question", exact=True).fill("Which is steepest?")
    press(console, "Save the texts")
    sees(console, "→ Which is steepest?")
    written(tmp_path, {"manifest.csv": "image,data_panel,name\nb.png,2,again\n"})
    is_usable(console, "design")
    console.get_by_label("Choose a folder").set_input_files(tmp_path)
    sees(console, "again")
    fields = [change["field"] for change in study.get("/changes")["items"]]
    assert fields == ["b: retired", "question", "lineups"]


def test_a_researcher_runs_shares_and_deletes_a_study(console, stack, api, new_tab):
    table = api.upload(b"Girth,Volume\n1,2\n2,3\n3,5\n4,9\n")
    # Tables of its own, because they are deleted with it.
    other = api.upload(b"Girth,Volume\n1,7\n2,1\n3,8\n4,4\n")
    lineups = [api.lineup("50% #1?", dataset=table), api.lineup("c", role="check", dataset=other)]
    study = api.open_study(lineups, title="Shared study", exclude={"max_failed_checks": 0})
    study.arrive("careful").finish()
    study.arrive("careless").finish(correctly=False)
    console.reload()
    press(console, "Shared study")
    press(console, "Pause")
    sees(console, "Resume")
    assert study.get()["state"] == "paused"
    image = console.get_by_alt_text("The lineup 50% #1?")
    expect(image).to_have_js_property("naturalWidth", 1000)

    press(console, "Observers")
    sees(console, "excluded: failed the checks")
    console.get_by_text("Exclude or erase").first.click()
    console.get_by_label("Reason").first.fill(MARKUP)
    is_usable(console, "observers")
    press(console, "Exclude")
    sees(console, f"excluded by hand: {MARKUP}")
    console.get_by_label("Their platform id").fill("careless")
    press(console, "Erase")
    sees(console, "erased")

    press(console, "Downloads")
    sees(console, "Payment list")
    is_usable(console, "downloads")
    for link in console.locator("a[download]").all():
        assert console.request.get(stack.url + link.get_attribute("href")).ok

    press(console, "Settings")
    console.get_by_label("Evaluations for each lineup").fill("30")
    is_usable(console, "settings")
    press(console, "Raise K")
    sees(console, "0 of 30 evaluations")
    press(console, "Settings")
    console.get_by_label("Their name").fill("co-author")
    press(console, "Share this study")
    link = console.get_by_label("A link that signs in once").input_value()
    is_usable(console, "new-key")
    guest = new_tab()
    guest.goto(link)
    expect(guest.locator(".title")).to_have_text(["Shared study"])
    press(guest, "Shared study")
    sees(guest, "Invite observers")
    expect(guest.get_by_role("button", name="Resume")).to_have_count(0)
    press(console, "See all keys")
    is_usable(console, "keys")
    press(console, "Revoke co-author")
    sees(console, "revoked")
    guest.reload()
    expect(guest.get_by_label("API key")).to_be_visible()
    is_usable(guest, "sign-in")

    console.goto(f"{stack.url}/studies/{study.id}/settings")
    press(console, "Delete the study")
    sees(console, "New study")
    assert api.get(study.path).status_code == api.get(f"/v1/datasets/{table}").status_code == 404
    console.goto(f"{stack.url}/studies/{study.id}")
    is_usable(console, "error")
