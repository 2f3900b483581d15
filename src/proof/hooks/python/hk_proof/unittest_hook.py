"""Joins the outermost suite, so that it does not matter which runner or script runs it."""
from __future__ import annotations

import functools
from types import ModuleType
from typing import Any

from .results import Results, describe, is_among
from .unittest_cases import about, cases_in, is_load_failure
from .unittest_reporter import Reporter


def narrow(suite: Any, only: frozenset[str]) -> None:
    def is_wanted(test: Any) -> bool:
        if hasattr(test, "_tests"):
            narrow(test, only)
            return True
        return is_load_failure(test) or is_among(about(test)["file"], only)

    suite._tests = [test for test in suite._tests if test is not None and is_wanted(test)]


def run_and_report(results: Results, run: Any, suite: Any, result: Any, *args: Any, **options: Any) -> Any:
    results.start()
    only = frozenset(results.only or [])
    # With no test left, unittest would fail.
    if only and any(is_among(about(test)["file"], only) for test in cases_in(suite)):
        narrow(suite, only)
    result.failfast = False
    try:
        with Reporter(results, suite).listening_to(result):
            return run(suite, result, *args, **options)
    except BaseException as error:
        results.failure(f"unittest was stopped before it had run every test: {describe(error)}")
        raise
    finally:
        if getattr(result, "shouldStop", False):
            results.failure("unittest was stopped before it had run every test.")


def join(unittest: ModuleType) -> None:
    run, main = unittest.TestSuite.run, unittest.TestProgram.__init__
    # The run that `unittest.main` has claimed, while it loads the tests.
    loading: list[Results] = []

    @functools.wraps(main)
    def main_with_report(*args: Any, **options: Any) -> None:
        results = Results.claim("unittest")
        if not results:
            return main(*args, **options)
        loading.append(results)
        try:
            return main(*args, **options)
        except BaseException as error:
            if loading and not is_from_own_runner(error):
                results.failure(describe(error))
            raise
        finally:
            loading.clear()
            results.end()

    @functools.wraps(run)
    def run_with_report(suite: Any, result: Any, *args: Any, **options: Any) -> Any:
        if loading:
            return run_and_report(loading.pop(), run, suite, result, *args, **options)
        results = Results.claim("unittest")
        if not results:
            return run(suite, result, *args, **options)
        try:
            return run_and_report(results, run, suite, result, *args, **options)
        finally:
            results.end()

    unittest.TestProgram.__init__ = main_with_report
    unittest.TestSuite.run = run_with_report


def is_from_own_runner(error: BaseException) -> bool:
    """Whether it is the usual exit, after tests that were run with no suite of unittest's."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return isinstance(error, SystemExit) and bool(trace) and trace.tb_frame.f_code.co_name == "runTests"
