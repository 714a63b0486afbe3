"""Real Firefox, with no way to reach a network.

Debian has no geckodriver, so Selenium's commands go straight to Firefox's own Marionette port.
"""

import contextlib
import json
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.remote.command import Command

PREFERENCES = {
    "marionette.port": 0,  # any free one, which it writes into its profile
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}
COMMANDS = {
    Command.NEW_SESSION: "NewSession",
    Command.GET: "Navigate",
    Command.GO_BACK: "Back",
    Command.REFRESH: "Refresh",
    Command.GET_TITLE: "GetTitle",
    Command.FIND_ELEMENT: "FindElement",
    Command.FIND_ELEMENTS: "FindElements",
    Command.CLICK_ELEMENT: "ElementClick",
    Command.SEND_KEYS_TO_ELEMENT: "ElementSendKeys",
    Command.GET_ELEMENT_TEXT: "GetElementText",
    Command.GET_ELEMENT_RECT: "GetElementRect",
    Command.GET_ELEMENT_VALUE_OF_CSS_PROPERTY: "GetElementCSSValue",
    Command.IS_ELEMENT_ENABLED: "IsElementEnabled",
    Command.W3C_EXECUTE_SCRIPT: "ExecuteScript",
    Command.W3C_EXECUTE_SCRIPT_ASYNC: "ExecuteAsyncScript",
    Command.W3C_ACTIONS: "PerformActions",
    Command.SWITCH_TO_FRAME: "SwitchToFrame",
    Command.SET_WINDOW_RECT: "SetWindowRect",
}


class Marionette:
    """What Selenium calls a command executor. A message is its length, a colon, and JSON."""

    def __init__(self, stream):
        self.stream = stream
        self.receive()  # the greeting

    def receive(self):
        length = b""
        while (digit := self.stream.read(1)).isdigit():
            length += digit
        assert length, "Firefox has gone"
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        parameters = {} if command == Command.NEW_SESSION else parameters
        message = json.dumps([0, 1, f"WebDriver:{COMMANDS[command]}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise WebDriverException(f"{error['error']}: {error['message']}")
        return result if isinstance(result, dict) and "value" in result else {"value": result}


def _await_port(firefox, path):
    while not (path.exists() and path.read_text().strip()):
        assert firefox.poll() is None, "Firefox did not start"
        time.sleep(0.05)
    return int(path.read_text())


@contextlib.contextmanager
def open_firefox():
    """A Selenium driver that knows the COMMANDS."""
    assert shutil.which("firefox-esr"), "firefox-esr is missing: run ./setup.sh --packages test"
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        lines = [f"user_pref({json.dumps(n)}, {json.dumps(v)});\n" for n, v in PREFERENCES.items()]
        (folder / "user.js").write_text("".join(lines))
        firefox = stack.enter_context(
            subprocess.Popen(
                ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder],
                env={"HOME": folder, "PATH": "/usr/bin:/bin"},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        )
        stack.callback(firefox.terminate)
        port = _await_port(firefox, folder / "MarionetteActivePort")
        connection = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        stream = stack.enter_context(connection.makefile("rwb"))
        driver = webdriver.Remote(Marionette(stream), options=webdriver.FirefoxOptions())
        driver.file_detector = webdriver.remote.file_detector.UselessFileDetector()
        driver.set_window_size(1400, 1200)
        yield driver
