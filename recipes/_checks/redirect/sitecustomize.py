"""Makes a check's Python import from the worktree being checked, and not from another one.

Python runs this at its start, because `recipes._checks.python` puts the folder on PYTHONPATH.
"""

from __future__ import annotations

import json
import os
import runpy
import sys

_MOVES: dict[str, str] = json.loads(os.environ.get("HOOKGEN_REDIRECTS", "{}"))
_HERE = os.path.dirname(os.path.abspath(__file__))

sys.path[:] = [_MOVES.get(path, path) for path in sys.path if os.path.abspath(path) != _HERE]
for _name, _module in list(sys.modules.items()):
    # setuptools' editable installs look packages up in a table of their own.
    if _name.startswith("__editable__") and hasattr(_module, "MAPPING"):
        _module.MAPPING.update({key: _MOVES.get(old, old) for key, old in _module.MAPPING.items()})

# The installation's own file of this name still applies.
for _file in (os.path.join(path, "sitecustomize.py") for path in sys.path):
    if os.path.isfile(_file):
        runpy.run_path(_file)
        break
