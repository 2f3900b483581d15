"""Adds our plugins to each run of pytest. No option or variable of pytest's is used, so the command may set them all."""
from __future__ import annotations

import functools
from types import ModuleType
from typing import Any


def join(module: ModuleType) -> None:
    get_config = module.get_config

    @functools.wraps(get_config)
    def get_config_with_plugins(*args: Any, **options: Any) -> Any:
        # These import pytest, which has not finished loading when `join` is called.
        from .pytest_items import Items
        from .pytest_reporter import Reporter
        from .results import Results

        config = get_config(*args, **options)
        results = Results.claim("pytest")
        config.pluginmanager.register(Items(results))
        if results:
            config.pluginmanager.register(Reporter(results))
            config.add_cleanup(results.end)
        return config

    module.get_config = get_config_with_plugins
