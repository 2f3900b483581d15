"""Joins a runner when its module is imported, so that other Python programs load nothing more."""
from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# A runner's module, and ours whose `join` is called with it.
HOOKS = {
    "_pytest.config": "hk_proof.pytest_hook",
    "unittest": "hk_proof.unittest_hook",
    "tox": "hk_proof.launcher_hook",
    "nox": "hk_proof.launcher_hook",
}


class Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in HOOKS:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = Loader(spec.loader, HOOKS[name])
                return spec
        return None


class Loader:
    def __init__(self, loader: Any, hook: str) -> None:
        self._loader = loader
        self._hook = hook

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        join(self._hook, module)


def join(hook: str, module: ModuleType) -> None:
    try:
        __import__(hook, fromlist=["join"]).join(module)
    except (AttributeError, ImportError):
        # A namesake, or a version that we do not know. It runs unread, and the proof says so.
        pass


def watch() -> None:
    # Bytecode is matched to its source by size and whole seconds. Kept outside the copy, it would outlive its mix.
    sys.pycache_prefix = None
    sys.meta_path.insert(0, Finder())
    for name, hook in HOOKS.items():
        if name in sys.modules:
            join(hook, sys.modules[name])
