"""The plugin for pytest's main process, which gets every report."""
from __future__ import annotations

import os
import re
from typing import Any, Generator

import pytest

from .pytest_items import names_in
from .results import Results, describe, describe_doctest


def message_of(report: Any) -> str:
    text = report.longreprtext
    if hasattr(report.longrepr, "reprlocation_lines"):
        return describe_doctest(text)
    crash = getattr(report.longrepr, "reprcrash", None)
    errors = re.findall(r"^E +([\w.]+: .*|fixture .* not found)", text, re.MULTILINE)
    lead = errors[-1] if errors and (report.when == "collect" or not crash) else crash and crash.message
    return f"{lead}\n{text}" if lead else text


class Reporter:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._root = ""
        # The status and message of each test that has not been torn down yet.
        self._outcomes: dict[tuple[str, Any], tuple[str, str]] = {}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo:
            error = outcome.excinfo[1]
            self._results.failure(describe(error.__cause__ or error))

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: Any) -> None:
        self._root = str(getattr(session.config, "rootpath", None) or session.config.rootdir)
        self._results.start()

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            about = self._about(report)
            self._results.failure(message_of(report), about["file"], about["path"])

    def pytest_runtest_logreport(self, report: Any) -> None:
        """A test's set-up, call, subtests and teardown make one result, which fails if any of them does."""
        key = (report.nodeid, getattr(report, "node", None))
        status, message = self._outcomes.get(key, ("skipped", ""))
        is_subtest = hasattr(report, "context")
        if status != "failed":
            if report.failed:
                status, message = "failed", message_of(report)
            elif report.skipped and not is_subtest:
                status = "expected to fail" if hasattr(report, "wasxfail") else "skipped"
            elif report.passed and report.when == "call":
                status = "passed"
        self._outcomes[key] = (status, message)
        # The report of a worker that crashed has none of the three phases.
        if report.when not in ("setup", "call"):
            self._results.test(self._about(report), *self._outcomes.pop(key))

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self._results.failure(f"pytest was stopped before it had run every test: {describe(excinfo.value)}")

    def pytest_internalerror(self, excinfo: Any) -> None:
        self._results.failure(describe(excinfo.value))

    def _about(self, report: Any) -> dict[str, Any]:
        return getattr(report, "hk_proof", None) or {
            "file": os.path.join(self._root, report.nodeid.partition("::")[0]),
            "path": names_in(report.nodeid),
        }
