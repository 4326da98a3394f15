"""The Python that starts a copy's hooks: is it there, and new enough?"""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hookgen import process
from hookgen.agents import launcher
from hookgen.bundle.template import scratch_folder
from hookgen.doctor import caution
from hookgen.doctor.findings import Fault, Place
from hookgen.doctor.installed.copy import BY_REQUEST, Copy
from hookgen.install.scopes import HOOKS_FILE


@dataclass(frozen=True)
class Python:
    # What the hooks start, and the interpreter behind it if that is a shim.
    program: str
    executable: str
    # False where the repository chose the program. This hookgen's Python then stands in.
    was_started: bool = True


def check(copy: Copy) -> Iterator[Fault]:
    first = next((hook for hook in copy.hooks if hook.type == "command"), None)
    place = first.place("command") if first else Place(copy.folder / HOOKS_FILE)
    python = find(copy)
    if python is None:
        names = " or ".join(commands(copy))
        problem = f"No Python 3.9 or newer starts as {names}, so none of the recipes runs."
        fix = "Install it, or run: hookgen init --yes --data python=COMMAND"
        yield Fault("error", "interpreter-unusable", place, problem, fix)
    elif not python.was_started:
        problem = f"The project chooses {python.program} as Python, so doctor did not start it."
        yield Fault("warning", "not-tried", place, problem, BY_REQUEST)


def commands(copy: Copy) -> list[str]:
    """What the hooks try as Python, in order."""
    chosen = copy.setup.variables().get("HOOKGEN_PYTHON")
    if chosen and shutil.which(chosen):
        return [chosen]
    try:
        return launcher.interpreters(copy.folder)
    except ValueError:
        return []


def find(copy: Copy) -> Python | None:
    # A version manager's shim reads files in the working folder, and those can name any program.
    cwd = copy.setup.project if copy.by_request else scratch_folder()
    for command in commands(copy):
        named = copy.setup.project / command if "/" in command else command
        program = shutil.which(str(named), path=copy.setup.variables().get("PATH"))
        if program and not (copy.by_request or _is_users(program, copy)):
            return Python(program, sys.executable, was_started=False)
        if program and (executable := process.python_behind(Path(program).absolute(), cwd)):
            return Python(program, executable)
    return None


def _is_users(program: str, copy: Copy) -> bool:
    """Whether the user, and not the repository, has made this program their Python."""
    name = Path(program).name
    known = [sys.executable, os.environ.get("HOOKGEN_PYTHON")]
    if re.fullmatch(r"(?i)(python|pypy|py)[\d.]*(\.exe)?", name):
        known.append(shutil.which(name))
    if copy.may_run:
        known += launcher.interpreters(copy.folder)
    is_known = os.path.realpath(program) in map(os.path.realpath, filter(None, known))
    return is_known and not caution.is_foreign(Path(program), copy.setup.cwd)
