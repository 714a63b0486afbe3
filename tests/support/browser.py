"""Real Chromium, with no way to reach a network."""

import contextlib
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = [
    "--headless",
    "--window-size=1400,1200",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--enable-unsafe-swiftshader",  # speedscope needs WebGL, and there may be no GPU
]


def _find(program):
    path = shutil.which(program)
    assert path, f"{program} is missing: run ./setup.sh --packages test"
    return path


@contextlib.contextmanager
def open_browser():
    """A Selenium driver whose "browser" log has the page's errors."""
    options = webdriver.ChromeOptions()
    options.binary_location = _find("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    with webdriver.Chrome(service=Service(_find("chromedriver")), options=options) as driver:
        yield driver
