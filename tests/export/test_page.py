"""The page of `vgprof export --format=html`, used in Chromium and in Firefox as a reader would."""

import os
import re

import pytest
from selenium.webdriver import ActionChains, Keys

from support import SOURCE, Profile, build, profile, source_path, vgprof, write
from support import line_of as line_in
from support.browser import open_browser
from support.exported import ODD_NAMES, line_of
from support.firefox import open_firefox
from support.holders import HOLDERS, dump_numbered
from support.page import Page
from support.profiles import WORK_UNIT


@pytest.fixture(scope="module", params=[open_browser, open_firefox], ids=["chromium", "firefox"])
def browser(request):
    with request.param() as driver:
        yield driver


@pytest.fixture
def page(browser):
    page = Page(browser)
    yield page
    assert page.text("#failure") == ""
    assert page.script("return performance.getEntriesByType('resource')") == []
    if browser.name != "firefox":  # which has no log
        assert browser.get_log("browser") == []


def percent(part, whole):
    return f"{100 * part / whole:.1f}%"


def units(costs):
    """Those of the costs that WORK made."""
    return {name: round(n / WORK_UNIT) for name, n in costs.items() if round(n / WORK_UNIT)}


# ---- Graphs and tables ----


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
    page.open(sample, "--event=totBk", address="table=Functions")
    page.find("#search").send_keys("T_(outer|widg")
    assert page.text("#matches") == "0.0% matches"
    page.find("#search").send_keys(")")
    assert page.text("#matches") == f"{100 * 11 / sample.body.totals['totBk']:.1f}% matches"
    assert "match" in page.classes(page.box("t_widgets"))
    assert "match" not in page.classes(page.box("t_buffer"))
    assert list(page.rows()) == ["t_widgets", "t_outer"]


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
    assert site["Allocated"].startswith("480 B ") and site["Allocations"] == "10"
    page.press("Types")
    assert page.rows()["Widget"]["Live at end"] == "480 B"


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
    assert "grew" in page.classes(page.box("t_widgets"))
    assert "(same)" in page.tip(page.box("t_buffer"))
    assert list(page.rows())[:2] == ["Got worse: 1, by +20", "t_widgets"]
    assert page.rows()["t_widgets"]["Allocated"] == "+960 B"
    assert page.rows("#callers")["t_outer"]["Allocations"] == "+20 +200.0%"

    page.find("[name=Ir]").click()
    assert "shrank" in page.classes(page.box("t_buffer"))
    names = [name.split(":")[0] for name in page.rows()]
    assert page.text("#selection") == "t_buffer"
    assert names.index("t_widgets") < names.index("Got better") == names.index("t_buffer") - 1


def test_names_stay_text(page, odd):
    page.open(odd, "--event=totBk")
    assert page.browser.title.endswith(f"{ODD_NAMES[0]} · vgprof")
    full_names = [row[0] for row in page.cells("#table", "title")[1:]]
    assert full_names == [name.replace("\udcff", "\ufffd") for name in reversed(ODD_NAMES)]
    page.find("#table tr:nth-last-child(2) td button").click()
    assert ODD_NAMES[1] in (page.text("#selection"), page.text("#full-name"))
    assert page.texts("body img, body script:not(body > script)") == []


def test_pruning_is_visible_and_the_tables_stay_exact(page, bushy, sample):
    page.open(sample)
    assert "Pruned" not in page.text("#pruning")

    page.open(bushy, "--event=totBk", address="table=Functions")
    assert re.match(r"Pruned: stacks under \d+ blocks", page.text("#pruning"))
    assert "32,768 blocks" in page.tip(page.box("t_0"))
    assert page.rows()["t_15"]["Calls"] == "16,384"
    page.press("t_15", "#table")
    assert page.costs("#callers", "Allocations")["t_14"] == 8192
    page.press("Callers", "#graphs")
    assert page.share("t_14") == pytest.approx(1 / 2, abs=0.002)
    assert "at least" not in page.tip(page.box("t_14"))
    page.follow("graph=callers&table=Functions&search=t_8")
    page.box("t_7").click()
    assert "8,192 blocks" in page.text("#zoomed")

    page.open(sample, "--event=totBk", "--threshold=50")
    assert "not in the page\n1 block" in page.tip(page.find(".frame.pruned"))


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

    for address in (page.script("return location.hash.slice(1)"), "search=t_1499"):
        page.follow(address)
        assert page.is_in_sight(page.box("t_1499"))


def test_an_unknown_heap_is_left_out_with_a_note(page, stripped):
    page.open(stripped)
    assert "No allocator was found" in page.text("#notes")
    assert page.texts("#events small") == ["Instructions", "Mapped at end", "Mapped peak"]
    assert page.texts("#heap:not([hidden])") == []


def test_an_event_with_no_cost(page, deep):
    page.open(deep, "--event=totFdB")
    assert page.text("#flame") == "Nothing was counted."


def test_each_process_has_a_timeline(page):
    source = """
        #include "probe.h"
        #include <sys/wait.h>
        #include <unistd.h>
        int main(void) { if (fork()) { wait(0); LEAK(1000); } else LEAK(1048452); }
        """
    page.open(profile(build(write("two.c", source))), "--event=totB")
    assert page.text("#peak").startswith("Peak: 1,048,452 bytes")
    assert [text.split(" · ")[0] for text in page.texts("#process option")] == ["1 MiB", "1,000 B"]
    page.find("#process option:last-child").click()
    assert page.text("#peak").startswith("Peak: 1,000 bytes")


def test_the_timeline_has_layers_and_mappings_have_sites(page):
    source = """
        #include "probe.h"
        #include <sys/mman.h>
        FRAME void t_early(void) { LEAK(3 << 20); }
        FRAME void t_late(void) { LEAK(1 << 20); }
        FRAME void t_map(void) { KEEP(mmap(0, 5 << 20, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)); }
        int main(void) { t_early(); WORK(100); t_late(); t_map(); WORK(100); }
        """
    page.open(profile(build(write("phases.c", source), "-O1")))
    assert page.texts("#layers button") == ["t_early phases.c:3", "t_late phases.c:4"]
    assert "own mappings 5" in page.text("#peak")
    page.tip(page.find("#timeline circle"))
    ActionChains(page.browser, duration=0).move_by_offset(200, 20).perform()
    assert page.texts("#tip div")[-2:] == ["1 MiB: t_late phases.c:4", "3 MiB: t_early phases.c:3"]

    page.press("t_late phases.c:4", "#layers")
    assert page.text("#share").startswith("1,048,576 bytes")
    page.press("With overhead")
    assert page.texts("#layers > span") == ["blocks", "allocator's overhead"]
    page.find("[name=mapB]").click()
    assert page.costs("#table", "Mapped at end")["t_map"] == 5 << 20


def test_misses_and_their_rates(page):
    """Of t_read's 11,000 reads, the 10,000 that spill from the cache miss, and 100 others."""
    program = build("known_misses.c", "-O1")
    page.open(profile(program, "stacks", options=["--cache-sim=yes"]))
    assert "(CEst)" in page.text("#flame-title")
    assert page.text("#rates").startswith("D1 misses: ")
    page.find("[name=D1mr]").click()
    assert page.text("#selection") == "t_read"
    assert page.rows()["t_read"]["D1 miss"] == percent(10_100, 11_000)
    callers = page.costs("#callers", "D1 read misses")
    assert callers == pytest.approx({"t_spills": 10_000, "t_fits": 100}, abs=2)
    assert page.lines()[line_in("known_misses.c", "/* the read */")][0] == 10_100


def test_a_type_has_its_fields_and_the_code_that_used_it(page):
    """sum_positions reads position.y of 20,000 bodies three times, and each read misses."""
    result = profile(build("known_fields.c", "-O1"), options=["--access=yes", "--cache-sim=yes"])
    page.open(result, "--event=D1mr")
    page.press("Types")
    assert page.text("#selection") == "body[]"
    assert page.costs("#callers", "D1 read misses")["sum_positions"] == 60_000
    assert page.lines()[line_in("known_fields.c", "/* the sweep */")][0] == 60_000
    fields = page.rows("#fields")
    assert (fields["position.y"]["Offset"], fields["position.y"]["Reads"]) == ("16", "60,000")
    assert "unused never read" in fields

    page.follow("event=Dw&table=Sites&search=corners")
    assert list(page.costs("#table", "Writes").values()) == [100]


def test_holders(page):
    result = profile(build("shapes.cpp", "-O2"), options=HOLDERS)
    page.open(Profile(dump_numbered(result, 1)))
    assert page.text("#held").startswith("Live at dump 1: ")
    held = page.costs("#holder-tree", "Held")
    assert (held["Table.slots[].page"], held["Cache.entries"]) == (200 * 1000, 100 * 1056)
    assert held["ring (global)"] == 50 * 104 and "Link" not in held

    page.find("[aria-label='What ring (global) holds']").click()
    page.press("Link", "#holder-tree")
    assert page.text("#selection") == "Link"
    assert page.text("#share").startswith(f"{50 * 104:,} bytes")


# ---- Selecting and searching ----


def test_a_click_selects_exactly_that_row(page, lookalikes):
    totals = lookalikes.body.totals
    page.open(lookalikes, "--event=totB")
    page.press("Types")
    page.press("Hit", "#table")
    assert page.text("#share") == f"4,000 bytes ({percent(4000, totals['totB'])})"
    assert page.costs("#table", "Allocated")["Hit"] == 4000
    assert page.costs("#callers", "Allocated") == {"t_right": 2000, "t_left": 1000, "t_churn": 1000}
    assert page.lines() == {
        line_in("lookalikes.cpp", text): (cost, "")
        for text, cost in {"// left": 1000, "// right": 2000, "hit = new": 1000}.items()
    }
    assert len(page.texts(".frame.selected")) == 3
    assert "selected" not in page.classes(page.box("t_find_hits"))

    page.press("Callers", "#graphs")
    assert page.share("t_find_hits") == pytest.approx(1 / 4, abs=0.002)


def test_every_view_agrees_on_an_inlined_function(page, lookalikes):
    page.open(lookalikes)
    page.press("t_dot", "#table")
    cost = page.costs("#table", "Inclusive")["t_dot"]
    assert round(cost / WORK_UNIT) == 15
    share = percent(cost, lookalikes.body.totals["Ir"])
    assert page.text("#share").startswith(f"{cost:,} instructions ({share})")
    assert page.costs("#callers", "Instructions") == {"t_host": cost}
    assert sum(n for n, _ in page.lines().values()) == cost
    assert len(page.texts(".frame.selected")) == 2 and page.text("#pruning") == ""
    for graph in ("Bottom-up", "Callers", "Callees"):
        page.press(graph, "#graphs")
        assert f"{cost:,} instructions ({share})" in page.tip(page.box("t_dot"))
    page.find("#search").send_keys("t_dot")
    assert page.text("#matches") == f"{share} matches"


def test_callers_and_callees_are_summed_over_stacks(page, lookalikes):
    page.open(lookalikes)
    page.press("t_host", "#table")
    assert units(page.costs("#callers", "Instructions")) == {"t_twice": 12, "main": 6}
    assert page.rows("#callers")["t_twice"]["Calls"] == "2"
    assert units(page.costs("#callees", "Instructions")) == {"t_dot": 15, "(itself)": 3}
    page.press("Callers", "#graphs")
    assert page.share("t_twice") == pytest.approx(2 / 3, abs=0.002)
    page.press("t_twice", "#callers")
    assert page.text("#selection") == "t_twice"
    page.press("Callees", "#graphs")
    assert page.share("t_host") == pytest.approx(1, abs=0.002)


def test_the_graph_and_the_list_agree_on_the_callees_of_a_recursion(page):
    source = """
        #include "probe.h"
        void t_eval(int);
        FRAME void t_work(void) { WORK(6); }
        FRAME void t_swap(void) { WORK(3); }
        FRAME void t_sort(void) { CALL(t_swap()); CALL(t_eval(0)); }
        FRAME void t_eval(int sorts) { if (sorts) CALL(t_sort()); else CALL(t_work()); }
        int main(void) { WORK(1); t_eval(1); }
        """
    page.open(profile(build(write("again.c", source), "-O1")))
    page.press("t_eval", "#table")
    assert units(page.costs("#callees", "Instructions")) == {"t_work": 6, "t_sort": 3}
    page.press("Callees", "#graphs")
    shares = [page.share(name) for name in ("t_work", "t_sort", "t_swap")]
    assert shares == pytest.approx([2 / 3, 1 / 3, 1 / 3], abs=0.003)
    assert page.texts(".frame.pruned") == []


def test_a_search_reads_what_the_page_shows(page, lookalikes):
    totals = lookalikes.body.totals
    page.open(lookalikes, address="search=operator||")
    assert list(page.rows()) == ["operator||"]
    assert page.text("#matches") == f"{percent(7 * WORK_UNIT, totals['Ir'])} matches"
    page.follow("search=OnlyAParameter")
    assert (page.rows(), page.text("#matches")) == ({}, "0.0% matches")

    page.follow("event=totB&search=^Hit$")
    assert set(page.rows()) == {"t_left", "t_right", "t_churn"}
    assert page.text("#matches") == f"{percent(4000, totals['totB'])} matches"
    page.follow("event=totB&search=^main$")
    assert page.costs("#table", "Inclusive") == {"main": 4000 + 40000 + 496}
    page.follow(f"event=totB&search=lookalikes.cpp:{line_in('lookalikes.cpp', '// right')}")
    assert list(page.rows()) == ["t_right"]
    assert page.text("#matches") == f"{percent(2000, totals['totB'])} matches"


def test_unknown_figures_are_not_zero(page, lookalikes):
    page.open(lookalikes, "--event=allocIr", address="table=Types")
    assert page.rows()["Miss"]["In allocators"].startswith("≥ ")
    page.open(lookalikes, f"--baseline={lookalikes.path}", address="search=t_dot")
    assert page.rows()["t_dot"]["Calls"] == "inlined"


def test_files_of_one_name_look_different(page):
    for folder in ("net", "disk"):
        write(f"{folder}/util.c", f'#include "probe.h"\nvoid t_{folder}(void) {{ LEAK(8); }}\n')
    main = write("main.c", "void t_net(void), t_disk(void); int main() { t_net(); t_disk(); }")
    page.open(profile(build(main, "net/util.c", "disk/util.c")), "--event=totB")
    places = {name: row["Place"] for name, row in page.rows().items()}
    assert places == {"t_net": "net/util.c:2", "t_disk": "disk/util.c:2"}


def test_library_frames_are_hidden_until_asked_for(page, lookalikes):
    page.open(lookalikes)
    own = page.costs("#table", "Self")["t_library"]
    assert own == page.costs("#table", "Inclusive")["t_library"]
    assert page.box("__libc_start_main") is None
    page.box("t_library").click()

    page.find("#library").click()
    assert page.share("t_library") == page.share("__libc_start_main") == pytest.approx(1, abs=0.002)
    callees = page.costs("#callees", "Instructions")
    assert sum(callees.values()) == own and callees["(itself)"] < own / 4


# ---- Source text ----


def test_source_text_is_there_only_if_asked_for(page, lookalikes):
    number = line_in("lookalikes.cpp", "<b>host</b>")
    page.open(lookalikes, address="search=t_host")
    assert "WORK(" not in page.text("#profile")
    assert "--source" in page.text("#lines-note")
    assert units({n: cost for n, (cost, _) in page.lines().items()}) == {number: 3, number + 1: 15}

    page.open(lookalikes, "--source", address="search=t_host")
    assert page.lines()[number][1].strip() == "WORK(1); // <b>host</b></script>"
    assert page.texts("#lines b") == []
    assert "could mistake" not in page.text("#profile")


def test_sources_that_have_moved(page):
    text = source_path("lookalikes.cpp").read_text()
    source = write("moved.cpp", text)
    result = profile(build(source, "-O1"))
    source.unlink()
    page.open(result, "--source", address="search=t_host")
    assert "--source-dir can find it" in page.text("#lines")

    write("elsewhere/moved.cpp", text.replace("\n", "\r\n"))
    os.utime(result.path, (0, 0))
    page.open(result, "--source", "--source-dir=elsewhere", address="search=t_host")
    assert "    t_dot();" in [line for _, line in page.lines().values()]
    assert "newer than the profile" in page.text("#lines")


@pytest.mark.parametrize(
    "options, message",
    [
        (["--format=folded", "--source"], "--source does not apply to the folded format"),
        (["--format=html", "--source-dir=."], "--source-dir needs --source"),
    ],
)
def test_misplaced_source_options(sample, options, message):
    assert message in vgprof("export", *options, sample.path, status=2).stderr


# ---- Getting around ----


def test_back_undoes_each_step(page, sample):
    page.open(sample)
    page.box("t_outer").click()
    page.find("[name=totBk]").click()
    assert page.share("t_outer") == pytest.approx(1, abs=0.002)
    assert page.texts("#tabs [aria-pressed=true]") == ["Sites"]
    page.find("#search").send_keys("t_wid", Keys.ESCAPE)
    assert list(page.rows()) == ["t_widgets"] and page.box("t_host")

    page.back()
    assert page.box("t_host") is None
    page.back()
    assert "t_buffer" in page.rows()
    page.back()
    assert "(Ir)" in page.text("#flame-title") and page.box("t_host") is None
    page.back()
    assert page.box("t_host")


def test_the_keyboard_reaches_boxes_and_rows(page, sample):
    page.open(sample)
    page.find("#library").send_keys(Keys.TAB)
    assert page.focused() == "all"
    while page.focused() != "main":
        page.keys(Keys.DOWN if page.focused() == "all" else Keys.RIGHT)
    page.keys(Keys.DOWN, Keys.RIGHT, Keys.ENTER)
    assert page.focused() == page.text("#selection") == "t_host"
    assert page.box("t_outer") is None

    page.with_text("#table th button", "Calls").send_keys(Keys.TAB)
    name = page.focused()
    assert name == next(iter(page.rows()))
    page.keys(Keys.ENTER)
    assert page.focused() == page.text("#selection") == name


def test_a_phone_shows_figures(page, sample):
    page.open(sample, "--event=totBk")
    page.reopen_in_frame("width: 390px")
    assert page.script("return document.documentElement.scrollWidth") <= 390
    figure = page.find("#table tbody td:not(.text)")
    page.script("arguments[0].scrollIntoView({block: 'center', inline: 'nearest'})", figure)
    assert page.is_in_sight(figure) and figure.text.startswith("10")
    assert page.script("return document.getElementById('table-view').scrollLeft") == 0
    page.box("t_widgets").click()
    assert "10 blocks" in page.text("#zoomed")


def test_a_phone_shows_the_chosen_event(page, sample):
    page.open(sample, "--event=allocIr")
    page.reopen_in_frame("width: 390px")
    assert page.is_in_sight(page.find("#events [aria-pressed=true]"))


def test_the_peaks_of_several_processes_are_called_a_sum(page, sample):
    page.open(sample)
    assert "sum" not in page.text("#notes")
    page.open(profile("sh", "-c", "true & wait"))
    assert "Each peak is the sum of the processes' own peaks" in page.text("#notes")


def test_no_width_at_all(page, sample):
    page.open(sample)
    page.reopen_in_frame("width: 0")
    assert "t_buffer" in page.rows()


def _luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_matches_stand_out_and_labels_stay_readable_in_the_dark(page, sample):
    page.open(sample)
    page.reopen_in_frame("width: 1200px; color-scheme: dark")
    assert _luminance(page.find("body").value_of_css_property("background-color")) < 0.1
    page.find("#library").click()
    usual = page.box("__libc_start_main").value_of_css_property("background-color")
    page.find("#search").send_keys("__libc_start_main")
    assert page.box("__libc_start_main").value_of_css_property("background-color") != usual
    for box in (page.box("__libc_start_main"), page.box("t_outer")):
        colours = [box.value_of_css_property(name) for name in ("color", "background-color")]
        dark, light = sorted(map(_luminance, colours))
        assert (light + 0.05) / (dark + 0.05) >= 4.5  # WCAG's level AA
        assert box.value_of_css_property("opacity") == "1"


def test_modules_import_only_what_they_use():
    for module in (SOURCE / "vgprof/formats/page").glob("*.js"):
        text = module.read_text()
        for names in re.findall(r"^import {([^}]*)}", text, re.MULTILINE):
            for name in re.findall(r"[\w$]+", names):
                uses = re.findall(rf"(?<![\w$]){re.escape(name)}(?![\w$])", text)
                assert len(uses) > 1, f"{module.name}: {name}"
