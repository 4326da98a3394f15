"""What `hookgen doctor` says about `env`. No .envrc or mise configuration is run."""

from __future__ import annotations

import re
import shutil

from recipes._runtime import Event, Options, process
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes.env.sources import MISE_FILES, mise_trusts, nearest


def report(event: Event, options: Options) -> list[Diagnosis]:
    found = []
    for program, file, accepts, command in (
        ("direnv", nearest(event.cwd, ".envrc"), _direnv_allows, "direnv allow"),
        ("mise", nearest(event.cwd, *MISE_FILES), mise_trusts, "mise trust"),
    ):
        if not file or not options[program]:
            continue
        if not shutil.which(program):
            problem = f"env does not load {file}, because {program} is not installed."
            fix = f"Install {program}, or set env.{program} to false."
            found.append(diagnosis("note", problem, fix))
        elif not accepts(event.cwd):
            problem = f"env does not load {file}, because you have not allowed it."
            fix = f"Read it, then run: {command}"
            found.append(diagnosis("warning", problem, fix))
    return found


def _direnv_allows(folder: str) -> bool:
    # Since direnv 2.33 the answer is a number, and 0 means allowed.
    status = process.run(["direnv", "status"], folder, 5).text
    return re.search(r"(?m)^Found RC allowed (true|0)$", status) is not None
