"""The Python that starts a copy's hooks: is it there, new enough and quick?"""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hookgen.agents import launcher
from hookgen.bundle.source.template import scratch_folder
from hookgen.doctor import caution
from hookgen.doctor.findings import Finding, Place
from hookgen.doctor.installed.code import BY_REQUEST
from hookgen.doctor.installed.copy import Copy
from hookgen.install.scopes import HOOKS_FILE

OLDEST = (3, 9)
SLOW_MILLISECONDS = 30
TIMINGS = 3
_ABOUT_ITSELF = f"import sys; assert sys.version_info >= {OLDEST}; print(sys.executable)"


@dataclass(frozen=True)
class Python:
    # What the hooks start, and the interpreter behind it if that is a shim.
    program: str
    executable: str
    # False where the repository chose the program. This hookgen's Python then stands in.
    was_started: bool = True


def check(copy: Copy) -> Iterator[Finding]:
    first = next((hook for hook in copy.hooks if hook.type == "command"), None)
    place = first.place("command") if first else Place(copy.folder / HOOKS_FILE)
    python = find(copy)
    if python is None:
        names = " or ".join(commands(copy))
        problem = f"No Python 3.9 or newer starts as {names}, so none of the recipes runs."
        fix = "Install it, or run: hookgen init --yes --data python=COMMAND"
        yield Finding("error", "interpreter-unusable", place, problem, fix)
    elif not python.was_started:
        problem = f"The project chooses {python.program} as Python, so doctor did not start it."
        yield Finding("warning", "not-tried", place, problem, BY_REQUEST)
    # The launcher remembers what is behind a shim, but a handler with `args` pays at each call.
    elif first and "args" in first.handler and (extra := _overhead(python)) > SLOW_MILLISECONDS:
        problem = f"A shim in front of {python.program} adds {extra:.0f} ms to every tool call."
        yield Finding("warning", "interpreter-slow", place, problem, "Run: hookgen update")


def commands(copy: Copy) -> list[str]:
    """What the hooks try as Python, in order."""
    chosen = copy.setup.variables().get("HOOKGEN_PYTHON")
    if chosen and shutil.which(chosen):
        return [chosen]
    try:
        return launcher.interpreters(copy.folder)
    except ValueError:
        return []


@cache
def find(copy: Copy) -> Python | None:
    # A version manager's shim reads files in the working folder, and those can name any program.
    cwd = copy.setup.project if copy.by_request else scratch_folder()
    for command in commands(copy):
        named = copy.setup.project / command if "/" in command else command
        program = shutil.which(str(named), path=copy.setup.variables().get("PATH"))
        if program and not (copy.by_request or _is_users(program, copy)):
            return Python(program, sys.executable, was_started=False)
        if program and (executable := _behind(program, cwd)):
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
    is_known = any(one and os.path.realpath(one) == os.path.realpath(program) for one in known)
    return is_known and not caution.is_foreign(Path(program), copy.setup.cwd)


def _behind(program: str, cwd: Path) -> str:
    try:
        done = subprocess.run(
            [Path(program).absolute(), "-I", "-S", "-c", _ABOUT_ITSELF],
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=20,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return shutil.which(os.fsdecode(done.stdout).strip()) or ""


def _overhead(python: Python) -> float:
    """What a shim costs. The best of a few runs each, so that a busy machine is not blamed."""
    if Path(python.program).resolve() == Path(python.executable).resolve():
        return 0
    cwd = scratch_folder()
    shim, direct = (
        min(_milliseconds(program, cwd) for _ in range(TIMINGS))
        for program in (python.program, python.executable)
    )
    return shim - direct


def _milliseconds(program: str, cwd: Path) -> float:
    began = time.perf_counter()
    _behind(program, cwd)
    return (time.perf_counter() - began) * 1000
