"""Whole D programs: a dub project as it is, and the manual's example."""

import shutil
from pathlib import Path

import pytest
from support import SOURCE, line_of, profile, run, source_path
from support.d import COMPILERS, DMD_BUILDS, build_d
from support.manual import check_page

SHELF = "d/library/shelf/source/shelf.d"
LABELS = "d/library/app/labels/source/labels.d"


@pytest.mark.parametrize("compiler", COMPILERS, ids=lambda compiler: Path(compiler).name)
def test_dub_project(compiler):
    shutil.copytree(source_path("d/library"), "project")
    command = ["dub", "build", "--skip-registry=all", f"--compiler={compiler}"]
    run(*command, cwd="project/app", env={"HOME": Path.cwd()})
    result = profile("project/app/library")

    def rows_at(source, text, *options):
        place = (Path(source).name, line_of(source, text))
        rows = result.report(*options)["rows"]
        return [row for row in rows if (Path(row["file"] or "").name, row["line"]) == place]

    for source, text, name, calls in [
        (SHELF, "void add(", "shelf.Shelf.add(", 30),
        (SHELF, "// nested", "shelf.Shelf.add(immutable(char)[], int).bind()", 30),
        (SHELF, "// is thick", "shelf.Shelf.thickPages().__lambda", 30),
        (SHELF, "// its pages", "shelf.Shelf.thickPages().__lambda", 20),
        (LABELS, "// the label", "labels.labeller(immutable(char)[]).__lambda", 30),
    ]:
        (row,) = rows_at(source, text)
        assert (row["name"][: len(name)], row["calls"]) == (name, calls)

    for source, text, name in [(SHELF, "// a book", "shelf.Book"), (LABELS, "// the", "char[]")]:
        (site,) = rows_at(source, text, "--by=site", "--heap=GC")
        assert (site["type"], site["self"]["totBk"]) == (name, 30)
    assert result.rows("--by=type")["closure of labels.labeller(immutable(char)[])"]


def test_the_session_in_the_manual():
    check_page("d.md", figures_repeat=False)


@pytest.mark.parametrize("how", ["ldc-shared -O2", "gdc-shared -O2", *DMD_BUILDS])
def test_the_manuals_example_has_its_memory_where_the_page_says(how):
    source = SOURCE / "docs/examples/shop.d"
    sites = profile(build_d(source, how)).report("--by=site", "--heap=GC", "--event=peakB")["rows"]
    assert [(site["line"], site["type"]) for site in sites[:3]] == [
        (line_of(source, "new ubyte"), "ubyte[]"),
        (line_of(source, "items ~="), "shop.Item[]"),
        (line_of(source, "new Order"), "shop.Order"),
    ]
    assert sites[0]["types"][0]["blocks"] == sites[2]["types"][0]["blocks"] == 20_000
