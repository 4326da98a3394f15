"""Runs a recipe's diagnose.py in a process of its own, with an installation's configuration."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from hookgen import BUNDLE, process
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
    done = process.run(
        [sys.executable, "-I", "-S", "-B", *map(str, [*arguments, distrusted or "trusted"])],
        env={**os.environ, "CLAUDE_PROJECT_DIR": str(cwd)},
        timeout=TIMEOUT_SECONDS,
    )
    if done.status is None:
        raise HookgenError(f"{module} gave no answer in {TIMEOUT_SECONDS} seconds.")
    try:
        answer = json.loads(done.text)
    except ValueError:
        cause = done.errors.strip().rpartition("\n")[2]
        raise HookgenError(f"{module} failed ({cause}).") from None
    if isinstance(answer, dict) and "refused" in answer:
        raise Refused(answer["refused"])
    return answer
