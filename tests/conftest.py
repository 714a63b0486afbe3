"""Every test runs in an empty directory of its own. tests/support has the helpers."""

import pytest

pytest.register_assert_rewrite("support")
pytest_plugins = ["support.samples"]


@pytest.fixture(autouse=True)
def in_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """Ends the output with `N passed, N failed`."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats and not hasattr(config, "workerinput"):
        passed, failed, errors = (
            len(reporter.stats.get(outcome, ())) for outcome in ("passed", "failed", "error")
        )
        print(f"{passed} passed, {failed + errors} failed")
