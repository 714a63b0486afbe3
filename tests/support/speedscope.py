"""Opens a file in the real speedscope."""

import base64
import os
from pathlib import Path

from selenium.webdriver.support.wait import WebDriverWait

from .programs import write

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
SPEEDSCOPE = CACHE / "vgprof/node_modules/speedscope/dist/release/index.html"


def speedscope_table(browser, file, parse=lambda cell: int(cell.split()[0].replace(",", ""))):
    """The rows of speedscope's sandwich view: {name: (inclusive, own)}."""
    assert SPEEDSCOPE.exists(), "speedscope is missing: run ./setup.sh --packages test"
    encoded = base64.b64encode(file.read_bytes()).decode()
    loader = write("load.js", f"speedscope.loadFileFromBase64('profile', '{encoded}')")
    browser.get("about:blank")
    browser.get(f"{SPEEDSCOPE.as_uri()}#localProfilePath={loader}&view=sandwich")
    script = """return [...document.querySelectorAll("tr")]
        .map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent))
        .filter((cells) => cells.length)"""
    rows = WebDriverWait(browser, 120, 0.05).until(lambda _: browser.execute_script(script))
    return {name: (parse(total), parse(own)) for total, own, name in rows}
