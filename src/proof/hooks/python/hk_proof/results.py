"""Writes the lines that runners/result-lines.ts reads."""
from __future__ import annotations

import json
import os
import site
import sys
import traceback

# Bound now, since a test may replace them in their modules.
from json import dumps
from os import close, getpid, write
from time import time_ns
from typing import Any

LONGEST_MESSAGE = 8000


class Results:
    """One run of a runner. While it lasts HK_PROOF is unset, so that a runner which a test starts is not read."""

    def __init__(self, runner: str, folder: str) -> None:
        self._runner = runner
        self._folder = folder
        self._process = getpid()
        self._file: int | None = None
        self.only: list[str] | None = None
        if os.path.exists(os.path.join(folder, "only.json")):
            with open(os.path.join(folder, "only.json"), encoding="utf-8") as file:
                self.only = json.load(file)

    @staticmethod
    def claim(runner: str) -> Results | None:
        folder = os.environ.get("HK_PROOF")
        if not folder or not os.access(folder, os.W_OK):
            return None
        del os.environ["HK_PROOF"]
        return Results(runner, folder)

    def start(self) -> None:
        if self._file is None:
            path = os.path.join(self._folder, f"{time_ns()}-{self._process}.results")
            self._file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
            self._write({"start": self._runner, "dependsOn": installed_places()})

    def test(self, about: dict[str, Any], status: str, message: str = "") -> None:
        self._write({"test": {**about, "status": status, "message": message[:LONGEST_MESSAGE]}})

    def failure(self, message: str, file: str = "", path: list[str] | None = None) -> None:
        self.start()
        self._write({"failure": {"file": file, "path": path or [], "message": message[:LONGEST_MESSAGE]}})

    def end(self) -> None:
        if self._file is not None:
            self._write({"end": True})
            close(self._file)
            self._file = None
        os.environ["HK_PROOF"] = self._folder

    def _write(self, line: dict[str, Any]) -> None:
        # A process that a test forked has the file too.
        if self._file is not None and getpid() == self._process:
            write(self._file, f"{dumps(line)}\n".encode())


def installed_places() -> list[str]:
    """An install or an upgrade changes the time of one of these."""
    folders = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    user_folder = [site.USER_SITE] if site.ENABLE_USER_SITE and site.USER_SITE else []
    return [sys.executable, *folders, *user_folder]


def is_among(file: str, only: frozenset[str]) -> bool:
    """Whether the file, or a folder above it, is listed."""
    while file not in only and file != os.path.dirname(file):
        file = os.path.dirname(file)
    return file in only


def describe(error: BaseException) -> str:
    """The error itself, then the project's part of its traceback."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not {"unittest", "_pytest", "pluggy", "hk_proof"} & set(frame.filename.split(os.sep)[-3:-1])
        and not frame.filename.startswith("<frozen")
    ]
    said = traceback.format_exception_only(type(error), error)
    # The place of a syntax error is indented, and comes before its message.
    said.sort(key=lambda part: part.startswith(" "))
    return "".join([*said, *traceback.format_list(frames)])


def describe_doctest(report: str) -> str:
    """A doctest's report, led by what was expected and what came."""
    start = max(report.find("\nExpected"), report.find("\nUNEXPECTED"), report.find("\nException raised"))
    return report if start < 0 else " ".join(report[start:].split("\n\n")[0].split()) + "\n" + report
