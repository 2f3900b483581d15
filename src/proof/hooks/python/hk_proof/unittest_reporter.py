"""Listens to the result object of a run of unittest."""
from __future__ import annotations

import contextlib
import re
from typing import Any, Callable, Iterator

from .results import Results, describe, describe_doctest
from .unittest_cases import about, cases_in, file_of_module, file_that_failed, is_load_failure

EVENTS = "addSuccess addError addFailure addSkip addExpectedFailure addUnexpectedSuccess addSubTest stopTest"


class Reporter:
    def __init__(self, results: Results, suite: Any) -> None:
        self._results = results
        self._outcomes: dict[int, tuple[str, str]] = {}
        # The tests of each class and module, by the name that unittest gives when their set-up fails or skips.
        self._groups: dict[str, list[dict[str, Any]]] = {}
        for test in cases_in(suite):
            kind, found = type(test), about(test)
            for name in (kind.__module__, f"{kind.__module__}.{kind.__qualname__}"):
                self._groups.setdefault(name, []).append(found)

    @contextlib.contextmanager
    def listening_to(self, result: Any) -> Iterator[None]:
        def with_listener(event: str) -> Callable[..., Any]:
            own, listener = getattr(result, event), getattr(self, event)

            def both(*args: Any, **options: Any) -> Any:
                listener(*args, *options.values())
                return own(*args, **options)

            return both

        events = [event for event in EVENTS.split() if hasattr(result, event)]
        for event in events:
            setattr(result, event, with_listener(event))
        try:
            yield
        finally:
            for event in events:
                vars(result).pop(event, None)

    def addSuccess(self, test: Any, *_: Any) -> None:
        self._note(test, "passed")

    def addError(self, test: Any, error: Any, *_: Any) -> None:
        message = describe(error[1]) if isinstance(error[1], BaseException) else str(error[1])
        group = group_of(test)
        if is_load_failure(test):
            causes = re.findall(r"^[\w.]+(?:Error|Exception|Exit)\b.*", str(error[1]), re.MULTILINE)
            file = file_that_failed(test._testMethodName, message)
            self._results.failure("\n".join([*causes[-1:], message]), file, [] if file else [test._testMethodName])
        elif group is None:
            self._note(test, "failed", describe_doctest(message) if hasattr(test, "_dt_test") else message)
        elif file_of_module(group) or group not in self._groups:
            self._results.failure(message, file_of_module(group))
        else:
            first = self._groups[group][0]
            self._results.failure(message, first["file"], first["path"][:1])

    addFailure = addError

    def addSkip(self, test: Any, *_: Any) -> None:
        group = group_of(test)
        if group is not None:
            for found in self._groups.get(group, []) if test.id().startswith("setUp") else []:
                self._results.test(found, "skipped")
        elif not hasattr(test, "test_case"):
            self._note(test, "skipped")

    def addExpectedFailure(self, test: Any, *_: Any) -> None:
        self._note(test, "expected to fail")

    def addUnexpectedSuccess(self, test: Any, *_: Any) -> None:
        self._note(test, "failed", "It passed, although it is marked as expected to fail.")

    def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
        if error is None:
            self._note(test, "passed")
        else:
            self._note(test, "failed", f"{describe(error[1])}In {subtest}")

    def stopTest(self, test: Any) -> None:
        outcome = self._outcomes.pop(id(test), ("skipped", ""))
        if not is_load_failure(test):
            self._results.test(about(test), *outcome)

    def _note(self, test: Any, status: str, message: str = "") -> None:
        """The first failure stands."""
        if self._outcomes.get(id(test), ("",))[0] != "failed":
            self._outcomes[id(test)] = (status, message)


def group_of(test: Any) -> str | None:
    """The class or module, if this stands for its set-up or teardown and is no test."""
    named = re.fullmatch(r"\w+ \((.*)\)", test.id()) if type(test).__name__ == "_ErrorHolder" else None
    return named[1] if named else None
