"""Asks an installed recipe a question, in a process of its own, as the client would start it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hookgen.errors import HookgenError

_START = (
    "import sys; sys.path.append(sys.argv[1]); from recipes._runtime.inquiry import main; main()"
)


def ask(folder: Path, module: str, cwd: Path, **payload: object) -> Any:
    """What `report` returns in a module such as `guard.explain`, for an event in `cwd`."""
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-B", "-c", _START, str(folder), module],
        input=json.dumps({"cwd": str(cwd), **payload}),
        env={**os.environ, "CLAUDE_PROJECT_DIR": str(cwd)},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode != 0:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise HookgenError(f"{module} in {folder} failed ({cause}). Run: hookgen doctor --fix")
    return json.loads(done.stdout)
