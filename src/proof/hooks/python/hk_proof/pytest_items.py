"""The plugin for the process that has the tests, which with xdist is a worker. It chooses them and labels their reports."""
from __future__ import annotations

import os
from typing import Any, Generator

import pytest

from .results import Results, is_among


def file_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


def names_in(node_id: str) -> list[str]:
    """The classes and the function. The id of a case may itself hold `::`."""
    names, bracket, case = node_id.partition("::")[2].partition("[")
    *classes, function = names.split("::")
    return [*classes, function + bracket + case] if names else []


class Items:
    def __init__(self, results: Results | None) -> None:
        self._terms = {"only": results.only} if results else None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["hk_proof"] = self._terms

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: Any) -> None:
        self._terms = self._terms or getattr(config, "workerinput", {}).get("hk_proof")
        if self._terms:
            config.option.maxfail = 0
            config.option.stepwise = False
            config.option.continue_on_collection_errors = True

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if self._terms and self._terms["only"]:
            only = frozenset(self._terms["only"])
            # With no test left, pytest would fail.
            items[:] = [item for item in items if is_among(file_of(item), only)] or items

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, None]:
        outcome = yield
        if self._terms and not outcome.excinfo:
            file = "" if collector is collector.session else file_of(collector)
            if isinstance(collector, pytest.Package) and file.endswith("__init__.py"):
                file = os.path.dirname(file)
            outcome.get_result().hk_proof = {"file": file, "path": names_in(collector.nodeid)}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: Any) -> Generator[None, Any, None]:
        outcome = yield
        if not self._terms or outcome.excinfo:
            return
        file = file_of(item)
        about: dict[str, Any] = {"file": file, "path": names_in(item.nodeid) or [item.name]}
        declared_in, line, _ = item.location
        # An inherited test is declared in another file.
        if isinstance(line, int) and line >= 0 and os.path.basename(declared_in) == os.path.basename(file):
            about["line"] = line + 1
        # Besides doctests, plugins make tests of source files, to lint them or to check their types.
        if not isinstance(item, pytest.Function) and (hasattr(item, "dtest") or file.endswith(".py")):
            about["inCode"] = True
        outcome.get_result().hk_proof = about
