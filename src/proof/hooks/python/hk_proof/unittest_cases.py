"""Where unittest's tests are, and what they are called."""
from __future__ import annotations

import inspect
import os
import re
import sys
from typing import Any, Iterator

# A test may change the working folder, and the main script's path may be relative.
STARTED_IN = os.getcwd()


def cases_in(suite: Any) -> Iterator[Any]:
    for test in suite._tests:
        if hasattr(test, "_tests"):
            yield from cases_in(test)
        elif test is not None:
            yield test


def is_load_failure(test: Any) -> bool:
    """The loader makes up a test for a module that fails or skips as it is imported."""
    return type(test).__module__ == "unittest.loader"


def absolute(path: str | None) -> str:
    return os.path.normpath(os.path.join(STARTED_IN, path)) if path else ""


def file_of_module(name: str) -> str:
    return absolute(getattr(sys.modules.get(name), "__file__", None))


def about(test: Any) -> dict[str, Any]:
    doctest = getattr(test, "_dt_test", None)
    if doctest is not None:
        return {"file": absolute(doctest.filename), "path": [doctest.name], "inCode": True}
    function = getattr(test, "_testFunc", None)
    if function is not None:
        return {"file": file_of_module(function.__module__), "path": [test.id()]}

    kind = type(test)
    file = file_of_module(kind.__module__)
    name = test.id() if hasattr(test, "id") else str(test)
    name = name.replace(f"{kind.__module__}.{kind.__qualname__}.", "", 1)
    found: dict[str, Any] = {"file": file, "path": [kind.__qualname__, name]}
    method = getattr(kind, getattr(test, "_testMethodName", ""), None)
    code = getattr(inspect.unwrap(method), "__code__", None) if inspect.isfunction(method) else None
    if code and absolute(code.co_filename) == file:
        found["line"] = code.co_firstlineno
    return found


def file_that_failed(name: str, trace: str) -> str:
    """The file or package folder of a module that could not be imported. `name` may be only its last parts."""
    ending = os.sep + name.replace(".", os.sep)
    for file in re.findall(r'File "(.+?)", line', trace):
        if file.endswith(f"{ending}.py"):
            return absolute(file)
        if file.endswith(f"{ending}{os.sep}__init__.py"):
            return absolute(os.path.dirname(file))
    return ""
