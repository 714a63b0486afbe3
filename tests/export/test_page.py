"""The page of `vgprof export --format=html`, used in real Chromium as a reader would."""

import re
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from support import vgprof
from support.browser import open_browser
from support.exported import ODD_NAMES, line_of


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, source, *options):
        vgprof("export", "-o", "page.html", *options, *source.files)
        self.browser.get(Path("page.html").absolute().as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.find(selector).text

    def with_text(self, selector, text):
        script = """return [...document.querySelectorAll(arguments[0])]
            .find((element) => element.textContent === arguments[1])"""
        return self.browser.execute_script(script, selector, text)

    def press(self, text):
        self.with_text("button", text).click()

    def box(self, name):
        return self.with_text(".frame", name)

    def share(self, name):
        """How much of the graph's width a box takes."""
        return self.box(name).rect["width"] / self.find("#flame").rect["width"]

    def tip(self, element):
        ActionChains(self.browser, duration=0).move_to_element(element).perform()
        return self.text("#tip")

    def rows(self):
        """The table: {name: {column: text}}, in order."""
        header, *rows = self.browser.execute_script(
            """return [...document.querySelectorAll("tr")]
                .map((row) => [...row.cells].map((cell) => cell.textContent))"""
        )
        return {row[0]: dict(zip(header, row)) for row in rows}


@pytest.fixture(scope="module")
def browser():
    with open_browser() as driver:
        yield driver


@pytest.fixture
def page(browser):
    yield Page(browser)
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_each_event_has_a_graph(page, sample):
    page.open(sample)
    assert page.text("#command").endswith("/exported")
    total = sample.body.totals["Ir"]
    assert f"{total:,} instructions (100.0%)" in page.tip(page.box("all"))
    assert page.share("t_buffer") == pytest.approx(1_000_000 / total, abs=0.005)

    page.find("[name=totBk]").click()
    assert "10 blocks" in page.tip(page.box("t_widgets"))
    assert "10 blocks" in page.tip(page.box("Widget"))
    assert page.share("t_widgets") == pytest.approx(10 * page.share("t_inlined"), rel=0.02)


def test_zooming_in_and_out(page, sample):
    page.open(sample)
    whole = page.share("t_outer")
    page.box("t_outer").click()
    assert page.share("t_outer") == page.share("main") == pytest.approx(1, abs=0.002)
    assert page.share("t_buffer") == pytest.approx(50 / 80, abs=0.01)
    assert page.box("t_host") is None

    page.browser.refresh()
    assert page.box("t_host") is None
    page.press("Zoom out")
    assert page.share("t_outer") == whole


def test_searching_counts_nested_matches_once(page, sample):
    page.open(sample, "--event=totBk")
    page.find("#search").send_keys("T_(outer|widg")
    assert page.text("#matches") == "0.0% matches"
    page.find("#search").send_keys(")")
    assert page.text("#matches") == f"{100 * 11 / sample.body.totals['totBk']:.1f}% matches"
    assert "match" in page.box("t_widgets").get_attribute("class")
    assert "match" not in page.box("t_buffer").get_attribute("class")
    assert list(page.rows()) == ["t_widgets", "t_outer"]
    page.find("#search").send_keys(Keys.ESCAPE)
    assert "t_buffer" in page.rows()


def test_tables_sort(page, sample):
    page.open(sample)
    page.find("#search").send_keys("^t_[bhow]")
    assert list(page.rows()) == ["t_buffer", "t_widgets", "t_host", "t_outer"]
    page.press("Inclusive")
    assert list(page.rows()) == ["t_outer", "t_buffer", "t_widgets", "t_host"]
    page.press("Inclusive")
    assert list(page.rows()) == ["t_host", "t_widgets", "t_buffer", "t_outer"]
    page.press("Name")
    assert list(page.rows()) == ["t_buffer", "t_host", "t_outer", "t_widgets"]
    assert page.rows()["t_host"]["Calls"] == "1"


def test_sites_and_types(page, sample):
    page.open(sample)
    page.press("Sites")
    site = page.rows()["t_widgets"]
    assert site["Place"] == f"exported.cpp:{line_of('new Widget')}"
    assert site["Type"] == "Widget"
    assert site["Allocated"].startswith("480 B ") and site["Allocations"].startswith("10 ")
    page.press("Types")
    assert page.rows()["Widget"]["Live at end"].startswith("480 B ")


def test_the_timeline_shows_the_peak(page, sample):
    page.open(sample)
    peak = sample.body.totals["peakB"]
    assert peak > 1_000_480
    assert page.text("#peak").startswith(f"Peak: {peak:,} bytes")
    marker = page.find("#timeline circle")
    page.tip(marker)
    ActionChains(page.browser, duration=0).move_by_offset(20, 20).perform()
    assert f"{peak:,} bytes" in page.text("#tip")


def test_a_difference(page, sample, changed):
    page.open(changed, f"--baseline={sample.path}", "--event=totBk")
    assert "10 → 30 blocks (+200.0%)" in page.tip(page.box("t_widgets"))
    assert "grew" in page.box("t_widgets").get_attribute("class")
    assert "(same)" in page.tip(page.box("t_buffer"))
    page.press("Sites")
    name, row = next(iter(page.rows().items()))
    assert (name, row["Allocated"]) == ("t_widgets", "+960 B +200.0%")

    page.find("[name=Ir]").click()
    assert "shrank" in page.box("t_buffer").get_attribute("class")


def test_names_stay_text(page, odd):
    page.open(odd, "--event=totBk")
    assert page.browser.title.endswith(f"{ODD_NAMES[0]} · vgprof")
    page.press("Sites")
    full_names = page.browser.execute_script(
        "return [...document.querySelectorAll('td:first-child')].map((cell) => cell.title)"
    )
    assert full_names == [name.replace("\udcff", "\ufffd") for name in reversed(ODD_NAMES)]
    assert len(page.browser.find_elements(By.CSS_SELECTOR, "script, img")) == 2


def test_pruning_is_visible_and_the_tables_stay_exact(page, bushy, sample):
    page.open(sample)
    assert "Pruned" not in page.text("#pruning")

    page.open(bushy, "--event=totBk")
    assert re.match(r"Pruned: stacks under \d+ blocks", page.text("#pruning"))
    assert "32,768 blocks" in page.tip(page.box("t_0"))
    assert page.rows()["t_15"]["Calls"] == "16,384"

    page.open(sample, "--event=totBk", "--threshold=50")
    assert "too small to keep\n1 block" in page.tip(page.find(".frame.pruned"))


def test_narrow_callees_leave_no_gap(page, bushy):
    page.open(bushy, "--event=totBk")
    narrow = page.find(".frame.narrow")
    assert "too narrow" in page.tip(narrow)
    narrow.click()
    assert page.find("#reset").is_enabled()


def test_a_deep_stack_can_be_followed_to_its_end(page, deep):
    page.open(deep, "--event=totB")
    page.box("t_1499").click()
    assert "64 bytes" in page.tip(page.box("t_1499"))


def test_an_unknown_heap_is_left_out_with_a_note(page, stripped):
    page.open(stripped)
    assert "No allocator was found" in page.text("#notes")
    assert len(page.browser.find_elements(By.CSS_SELECTOR, "#events button, #tabs button")) == 2
    assert not page.find("#heap").is_displayed()


def test_an_event_with_no_cost(page, deep):
    page.open(deep, "--event=totFdB")
    assert page.text("#flame") == "Nothing was counted."
