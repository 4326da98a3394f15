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


class Refused(HookgenError):
    """The module was about to start a file of the repository's. The text names it."""


def ask(
    folder: Path, module: str, cwd: Path, code: Path = BUNDLE, distrusted: Path | None = None
) -> Any:
    """What `report` returns in a module such as `guard.diagnose`, for a project in `cwd`.

    The module comes from the recipes in `code`, and may start no file under `distrusted`. Only JSON
    is read from the installation's `folder`.
    """
    arguments = [Path(__file__).with_name("inquirer.py"), code, folder, module, cwd]
    try:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-B", *map(str, [*arguments, distrusted or "trusted"])],
            env={**os.environ, "CLAUDE_PROJECT_DIR": str(cwd)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        answer = json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        raise HookgenError(f"{module} gave no answer in {TIMEOUT_SECONDS} seconds.") from None
    except ValueError:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise HookgenError(f"{module} failed ({cause}).") from None
    if isinstance(answer, dict) and "refused" in answer:
        raise Refused(answer["refused"])
    return answer
