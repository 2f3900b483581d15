# Python imports this as it starts, because its folder is on PYTHONPATH. Any version may, so the syntax is Python 2's too.
import os
import sys

_folder = os.path.dirname(os.path.abspath(__file__))
try:
    if sys.version_info >= (3, 7):
        import hk_proof.imports

        hk_proof.imports.watch()
finally:
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _folder]

# The project's or the system's own comes next. If there is none, Python ignores the ImportError.
_this = sys.modules.pop("sitecustomize")
import sitecustomize  # noqa: E402,F401
