"""tox and nox give their commands a clean environment. This puts back the two variables that the hooks need."""
from __future__ import annotations

import functools
import os
import subprocess
from types import ModuleType
from typing import Any

HOOKS_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


def join(_launcher: ModuleType) -> None:
    start = subprocess.Popen.__init__

    @functools.wraps(start)
    def start_with_hooks(self: Any, *args: Any, **options: Any) -> None:
        env = options.get("env")
        if env is not None and "HK_PROOF" in os.environ:
            path = os.pathsep.join(filter(None, [HOOKS_FOLDER, env.get("PYTHONPATH")]))
            options["env"] = {**env, "HK_PROOF": os.environ["HK_PROOF"], "PYTHONPATH": path}
        start(self, *args, **options)

    subprocess.Popen.__init__ = start_with_hooks
