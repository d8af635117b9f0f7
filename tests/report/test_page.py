"""report.html in a real browser."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from argv.embeddings.items import EmbeddingItem
from argv.java.program import Program
from argv.report.page import render_report_page, with_edited_tasks, with_verifier_results
from tests.report.conftest import MARKUP
from tests.report.synthetic_study import CHOSEN_NAMES, build_study

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
TIMEOUT_MILLISECONDS = 120_000
CHOSEN_POINTS = "#map .trace:nth-child(4) .point"
ROW_NAMES = "#task-list tbody a"


@pytest.fixture(scope="module")
def report_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    table = {"title": "Scores", "header": ["Tool", "Recall"], "rows": [[MARKUP + r"\1", "0.50"]]}
    (path.parent / "scores").mkdir()
    (path.parent / "scores" / "tables.json").write_text(json.dumps({"tables": [table], "notes": []}))
    text = render_report_page(build_study(), "86 tasks", rejection_lines=["Earlier # too long"])
    path.write_text(with_verifier_results(text, path.parent))
    return path


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = BROWSER or playwright.chromium.executable_path
        if not Path(path).exists():
            pytest.fail("no Chromium; `make browser` installs one")
        expect.set_options(timeout=TIMEOUT_MILLISECONDS)
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def open_page(browser, url, **options):
    """Fail if the page logs an error or makes a network request."""
    page, errors = browser.new_page(offline=True, **options), []
    page.set_default_timeout(TIMEOUT_MILLISECONDS)
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "blob:")) or errors.append(request.url)
    )
    page.goto(url)
    expect(page.locator("#task-name")).not_to_be_empty()
    yield page
    page.close()
    assert errors == []


@pytest.fixture(scope="module")
def desktop_page(browser, report_path):
    with open_page(browser, report_path.as_uri(), viewport={"width": 1400, "height": 900}) as page:
        yield page


@pytest.fixture
def page(desktop_page):
    """The shared page, without a search and with the first task open."""
    desktop_page.fill("#search", "")
    desktop_page.evaluate("location.hash = 'task=Spaces'")
    expect(desktop_page.locator("#task-name")).to_have_text("Spaces")
    desktop_page.evaluate("document.querySelector('.explorer').scrollIntoView()")
    return desktop_page


def get_centers(page, selector):
    return page.locator(selector).evaluate_all(
        "nodes => nodes.map(node => node.getBoundingClientRect())"
        ".map(b => [b.x + b.width / 2, b.y + b.height / 2])"
    )


def click_map(page, center, expected_name):
    page.mouse.move(*center)
    page.wait_for_timeout(60)  # Plotly throttles the hover events that a click depends on
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#task-name")).to_have_text(expected_name)


def download_file(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    return download.value.suggested_filename, download.value.path().read_text()


def test_the_top_answers_the_main_question(page):
    assert "farther from SV-COMP than a random sample of all candidates" in page.inner_text("#conclusion")
    assert page.locator("#added-features li").all_inner_texts() == ["maps 50% (1%)"]
    counts = page.locator("#verdict-counts tbody tr").all_inner_texts()
    assert [row.split() for row in counts] == [
        ["valid-assert", "57", "29", "0"],
        ["no-runtime-exception", "0", "0", "86"],
    ]
    assert "78 assertion, 8 reachability" in page.inner_text("#verdict-counts")
    assert {"ΔE", "Vendi score", "corpus", "candidate", "quality"} <= {
        *page.locator("#terms dt").all_inner_texts()
    }


def test_a_click_on_a_chosen_point_opens_that_task(page):
    """An unchosen task has the same position as each of them."""
    for name, center in list(zip(CHOSEN_NAMES, get_centers(page, CHOSEN_POINTS), strict=True))[3::8]:
        click_map(page, center, name)


def test_each_overlapping_task_can_be_reached(page):
    center = get_centers(page, CHOSEN_POINTS)[0]
    click_map(page, center, "Spaces")
    expect(page.locator("#overlaps")).to_be_visible()
    names = page.locator("#overlaps a").all_inner_texts()
    assert names[:3] == CHOSEN_NAMES[:3] and "Lexer_read02" in names
    page.wait_for_timeout(400)  # two quicker clicks are a double click, which resets the zoom
    click_map(page, center, "Markup")
    page.click("#overlaps >> text=Lexer_read02")
    assert page.inner_text("#task-name") == "Lexer_read02"


def test_details_have_exact_literals_kind_and_quality(page):
    assert page.locator(".input-literal").all_inner_texts() == ["1", '"  a"']
    assert "text = " in page.inner_text("#facts ol")
    assert all(page.locator(".space").evaluate_all("spaces => spaces.map(space => space.offsetWidth)"))
    facts = page.inner_text("#facts")
    assert "Kind\nassertion" in facts and "80% of the statements execute; mutation score 25%" in facts
    assert (
        "assert n" in page.inner_text("#source .failure") and page.locator("#source .executed").count() == 2
    )
    page.click("#facts >> text=line 6")
    assert "String text" in page.inner_text("#source .target")


def test_the_list_is_beside_the_source_and_never_scrolls_the_page(page):
    scroll_offset = page.evaluate("scrollY")
    page.click(f"{ROW_NAMES} >> nth=3")
    page.click("#next-task")
    page.click("#next-task")
    page.click("#previous-task")
    assert page.inner_text("#task-name") == CHOSEN_NAMES[4] and page.url.endswith(f"#task={CHOSEN_NAMES[4]}")
    assert page.evaluate("scrollY") == scroll_offset
    for selector in ("#source", "#task-list [aria-current]", "#map"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)


def test_arrow_keys_move_in_the_list_and_tab_leaves_it(page):
    page.focus("#task-list [aria-current] a")
    for key, index in (("ArrowDown", 1), ("End", 85), ("ArrowUp", 84), ("k", 83), ("Home", 0), ("j", 1)):
        page.keyboard.press(key)
        assert page.inner_text("#task-name") == page.inner_text(":focus") == CHOSEN_NAMES[index]
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('#details') !== null")


def test_filters_and_sorting_determine_the_next_task(page):
    page.select_option("#kind-filter", "reachability")
    page.select_option("#verdict-filter", "valid-assert false")
    assert page.locator(ROW_NAMES).all_inner_texts() == CHOSEN_NAMES[9::30]
    for expected_scores in (["0.33", "0.43", "0.53"], ["0.53", "0.43", "0.33"]):
        page.click("#task-list th.quality button")
        assert page.locator("#task-list td.quality").all_inner_texts() == expected_scores
    page.click("#next-task")
    assert (page.inner_text("#task-name"), page.inner_text("#task-position")) == (CHOSEN_NAMES[69], "1 of 3")
    page.reload()


def test_search_matches_partial_names_in_all_groups(page):
    page.fill("#search", "READ8")
    assert page.locator(ROW_NAMES).all_inner_texts() == CHOSEN_NAMES[82:]
    assert page.inner_text("#show-other-groups") == "6 more in other groups"
    page.fill("#search", "ld98")
    page.keyboard.press("Enter")
    assert page.inner_text("#task-name") == "Old98"


def test_tasks_of_the_same_name_have_different_fragments(page):
    page.evaluate("location.hash = 'task=Spaces@SV-COMP@1'")
    expect(page.locator("#task-position")).to_have_text("SV-COMP")


def test_marks_survive_a_reload_and_are_saved_after_the_earlier_rejections(page):
    page.check(f"[aria-label='Reject {CHOSEN_NAMES[2]}']")
    page.locator("#rejection-note").press_sequentially("j, x")
    page.click("#next-task")
    page.keyboard.press("x")
    page.keyboard.press("x")
    page.reload()
    expect(page.locator("#task-name")).to_have_text("Markup")
    expected_text = f"Earlier # too long\n{CHOSEN_NAMES[2]}\nSpaces # j, x\n"
    assert download_file(page, "#save-rejections") == ("reject.txt", expected_text)


def test_exported_figures_have_their_own_names_and_no_selection_ring(page):
    expect(page.locator("#selection-ring")).to_be_visible()
    assert get_centers(page, "#selection-ring")[0] == pytest.approx(
        get_centers(page, CHOSEN_POINTS)[0], abs=1
    )
    map_name, map_svg = download_file(page, "#map [data-title^=Download]")
    assert map_svg.count('class="point"') == 100 + 100 + 86 + 86
    assert (map_name, download_file(page, "#energy [data-title^=Download]")[0]) == (
        "argv-map.svg",
        "argv-energy.svg",
    )


def test_printing_scales_the_figures_to_the_paper(page):
    """Printing lays the page out at the paper's width, and scripts cannot redraw the figures."""
    page.emulate_media(media="print")
    overflows = page.evaluate(
        """() => {
          document.body.style.width = "400px";
          const getRight = (node) => node.getBoundingClientRect().right;
          const overflows = [...document.querySelectorAll(".point, .js-line, .xtitle, .legend")].map(
            (node) => getRight(node) - getRight(node.closest(".card")));
          document.body.style.width = "";
          return overflows;
        }"""
    )
    page.emulate_media(media="screen")
    assert max(overflows) < 0


def test_user_text_is_escaped(page):
    page.click(f"{ROW_NAMES} >> text=Markup")
    assert MARKUP in page.inner_text("#source") and MARKUP in page.inner_text("#facts")
    assert MARKUP + r"\1" in page.inner_text("#verifier-results")
    assert page.locator("img").count() == 0 and page.title() == "86 tasks"


def test_a_phone_shows_the_details_on_screen_and_returns_to_the_list(browser, report_path):
    url, viewport = f"{report_path.as_uri()}#task=Markup", {"width": 390, "height": 844}
    with open_page(browser, url, viewport=viewport, has_touch=True, is_mobile=True) as page:
        assert page.inner_text("#task-name") == "Markup"
        page.tap("#close-details")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.touchscreen.tap(*get_centers(page, CHOSEN_POINTS)[5])
        expect(page.locator("#task-name")).to_have_text(CHOSEN_NAMES[5])
        assert page.locator("#details").bounding_box() == {"x": 0, "y": 0, **viewport}
        page.tap("#next-task")
        page.go_back()
        expect(page.locator("#details")).to_be_hidden()
        expect(page.locator("#map")).to_be_in_viewport()


def test_an_edited_task_shows_its_present_text_without_the_old_verdict(browser, report_path):
    edited_item = EmbeddingItem("Spaces", program=Program.of(f"int edited; // {MARKUP}"))
    path = report_path.with_name("edited.html")
    path.write_text(with_edited_tasks(report_path.read_text(), [edited_item]))
    with open_page(browser, path.as_uri()) as page:
        assert page.inner_text("#source") == f"int edited; // {MARKUP}"
        assert page.locator("#edit-notice a").all_inner_texts() == ["Spaces"]
        assert "no verdict" in page.inner_text("#facts") and page.locator("#facts .verdict").count() == 0


def test_adding_verifier_results_is_idempotent(report_path):
    text = report_path.read_text()
    assert with_verifier_results(text, report_path.parent) == text
