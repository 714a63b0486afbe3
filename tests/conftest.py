"""Every test runs in an empty directory of its own. tests/support has the helpers."""

import pytest

pytest.register_assert_rewrite("support")
pytest_plugins = ["support.samples"]


@pytest.fixture(autouse=True)
def in_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_collection_modifyitems(config, items):
    """Leaves out the tests that have no meaning for this build."""
    from support.paths import ARCH, EMULATED_ROOT

    def applies(item):
        if EMULATED_ROOT and item.get_closest_marker("unemulated"):
            return False
        return all(ARCH in mark.args for mark in item.iter_markers("only_on"))

    config.hook.pytest_deselected(items=[item for item in items if not applies(item)])
    items[:] = filter(applies, items)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """Ends the output with `N passed, N failed`."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats and not hasattr(config, "workerinput"):
        passed, failed, errors = (
            len(reporter.stats.get(outcome, ())) for outcome in ("passed", "failed", "error")
        )
        print(f"{passed} passed, {failed + errors} failed")
