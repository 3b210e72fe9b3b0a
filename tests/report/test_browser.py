"""The report as people use it: from disk, in Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHARTS_DRAWN = (
    "() => [...document.querySelectorAll('.chart')].every(c => !c.offsetWidth || c.querySelector('[viewBox]'))"
)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def tab(published):
    """One tab for all the tests, each of which fails on an error, a dialog or a request for anything but the file."""
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert chromium, "These tests need Chromium on PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, chromium_sandbox=os.geteuid() != 0)
        page = browser.new_page(offline=True)
        page.address, page.faults = (published.folder / "report/index.html").as_uri(), []
        page.on("request", lambda request: request.url.startswith(page.address) or page.faults.append(request.url))
        page.on("console", lambda message: message.type != "error" or page.faults.append(message.text))
        for event in ("pageerror", "dialog"):
            page.on(event, lambda fault: page.faults.append(fault))
        page.set_default_timeout(60_000)
        page.goto(page.address)
        yield page


@pytest.fixture
def visit(tab):
    def go(address):
        tab.goto(f"{tab.address}#{address}")
        shown = tab.locator(f"#page-{address.partition('?')[0]}")
        expect(shown).to_be_visible()
        tab.wait_for_function(CHARTS_DRAWN)
        return shown

    tab.goto(f"{tab.address}#fairness")
    expect(tab.locator("#page-fairness")).to_be_visible()
    yield go
    assert tab.faults == []


def listed(page):
    return page.locator("tbody td:first-child small")


def test_the_overview_counts_students_and_leaves_out_small_programmes(published, visit):
    page = visit("overview")
    expect(page.locator("h1")).to_have_text("6 of 35 students have a warning")
    [(red,)] = published.rows("select count(*) from caseload where level = 'red'")
    expect(page.locator(".figures .red b")).to_have_text(str(red))
    expect(listed(page.locator("#first"))).to_have_text(["S01", "S02", "S03", "S04", "S05", "S06"])
    expect(page.locator("table:has(th:text-is('Students')) tbody th:visible")).to_have_text([published.program, "Art"])


def test_the_caseload_is_searched_filtered_and_sorted(visit):
    page = visit("caseload?kind=course_grade")
    expect(listed(page)).to_have_text(["S01", "S05"])
    page.get_by_label("Kind").select_option("")
    page.get_by_label("Search").fill("nunez, JOSE")
    expect(listed(page)).to_have_text(["S03"])
    page.get_by_label("Search").fill("math2")
    expect(listed(page)).to_have_text(["S01", "S06"])
    page.get_by_label("Search").fill("name3")
    for _ in range(2):
        page.get_by_role("button", name="Student").click()
    expect(listed(page)).to_have_text(["S35", "S34", "S33", "S32", "S31", "S30"])
    page.get_by_role("button", name="Level").click()


def test_a_student_is_reached_and_left_by_keyboard(tab, visit):
    visit("overview")
    tab.keyboard.press("/")
    expect(tab.locator("#caseload input")).to_be_focused()
    tab.keyboard.type("S05")
    student = tab.locator("#caseload").get_by_role("link", name="Name05")
    for _ in range(20):
        if not student.evaluate("link => link === document.activeElement"):
            tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(tab.locator("#page-student h1")).to_be_focused()
    tab.go_back()
    expect(student).to_be_focused()
    expect(tab.locator("#caseload input")).to_have_value("S05")


def test_a_students_page_keeps_the_record_apart_from_predictions(visit):
    page = visit("student?id=S01")
    expect(page.locator(".level.fact")).to_have_count(1)
    expect(page.locator("tr:has(.level.fact)")).to_contain_text("Academic standing")
    expect(page.locator(".record .predicted")).to_have_count(0)
    expect(page.locator(".forecast tr", has_text="MATH2")).to_contain_text("1.7 (0.7 to 2.7)")
    expect(page.locator(".forecast tr", has_text="ART2")).not_to_contain_text("3.9")


def test_a_students_figures_are_the_warehouses(visit):
    page = visit("student?id=S05")
    assert page.locator(".chart").first.evaluate("chart => chart.data.map(trace => trace.y)") == [[2, 4], [2, 3]]
    visit("fairness")
    weeks = visit("student?id=S06").locator("figure:has-text('MATH2') .weeks > span")
    assert [week.get_attribute("title")[:9] for week in weeks.all()] == [
        f"Week {n}: {int(n == 1)}" for n in range(1, 7)
    ]


def test_text_stays_text_on_every_page(published, tab, visit):
    expect(visit("student?id=S01").locator("h1")).to_have_text(published.script)
    expect(visit("course?id=MATH1").locator("h1")).to_have_text(f"MATH1 {published.script}")
    expect(visit("courses")).to_contain_text("MATH2 =1+1")
    for address in ("overview", "caseload", "segments", "models", "quality", "student?id=<img src=x>"):
        visit(address)
    assert tab.title() == "Earlybell · 6 Oct 2024"
    expect(tab.locator("img, a[href^=http], svg a")).to_have_count(0)


def test_models_and_data_quality_say_what_was_found(visit):
    page = visit("models")
    expect(page).to_contain_text("40 warnings found 30 of 80 cases: 8 more than")
    expect(page).to_contain_text("In 2024SP, 45% of 20 warnings came true")
    expect(page.locator(".chart .point")).to_have_count(10)
    expect(page).to_contain_text("Skipped, as")
    expect(visit("quality").locator("tr", has_text="S34")).to_have_text("S342024SPterm_gpa3.54")


def test_charts_fit_the_paper(tab, visit):
    page = visit("student?id=S05")
    tab.emulate_media(media="print")
    tab.set_viewport_size({"width": 700, "height": 900})
    card, drawn = page.locator(".card:has(.chart)").first.bounding_box(), page.locator(".main-svg").first.bounding_box()
    expect(tab.locator("nav")).to_be_hidden()
    tab.emulate_media(media="screen")
    assert 0.8 * card["width"] < drawn["width"] < card["width"]
