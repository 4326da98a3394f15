"""Runs a recipe's diagnose.py in a process of its own, with an installation's configuration."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hookgen import BUNDLE
from hookgen.errors import HookgenError

TIMEOUT_SECONDS = 60
# Forks answer this too, so the arguments that `main` sees must stay as they are.
_START = (
    "import sys; sys.path.append(sys.argv.pop(1)); "
    "from recipes._runtime.inquiry import main; main()"
)


def ask(folder: Path, module: str, cwd: Path, code: Path = BUNDLE) -> Any:
    """What `report` returns in a module such as `guard.diagnose`, for a project in `cwd`.

    The module comes from the recipes in `code`. Only JSON is read from the installation's `folder`.
    """
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-B", "-c", _START, str(code), str(folder), module],
            input=json.dumps({"cwd": str(cwd)}),
            env={**os.environ, "CLAUDE_PROJECT_DIR": str(cwd)},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        return json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        cause = f"no answer in {TIMEOUT_SECONDS} seconds"
    except ValueError:
        cause = done.stderr.strip().rpartition("\n")[2]
    raise HookgenError(f"{module} for {folder} failed ({cause}). Run: hookgen doctor --fix")
