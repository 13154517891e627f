"""Joins in when another package is imported, without importing it."""

import sys
import warnings
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any


def after_import(theirs: str, ours: str) -> None:
    """Import the module `ours` as soon as `theirs` is imported, which may be now."""
    if sys.modules.get(theirs) is not None:  # None is how a module is blocked
        _join(ours)
    else:
        sys.meta_path.insert(0, _Follower(theirs, ours))


def _join(ours: str) -> None:
    try:
        import_module(ours)
    except ImportError as error:  # which must not stop the other package
        warnings.warn(f"{ours} could not be imported: {error}", RuntimeWarning, stacklevel=2)


class _Follower(MetaPathFinder):
    def __init__(self, theirs: str, ours: str) -> None:
        self._theirs, self._ours, self._finding = theirs, ours, False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != self._theirs or self._finding:
            return None
        self._finding = True  # leaves the finding to the others
        try:
            spec: Any = find_spec(name)
        finally:
            self._finding = False
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def exec_module(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == self._theirs:
                _join(self._ours)

        spec.loader.exec_module = exec_module
        return spec
