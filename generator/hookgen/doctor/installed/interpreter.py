"""The Python that starts our hooks: is it there, new enough and quick?"""

import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from hookgen.doctor.findings import Finding, Place
from hookgen.doctor.installed.copy import Copy

OLDEST = (3, 9)
SLOW_MILLISECONDS = 30
TIMINGS = 3
_CHOOSE = "run: hookgen init --yes --data python=COMMAND"


def check(copy: Copy) -> Iterator[Finding]:
    launcher = next((hook for hook in copy.hooks if hook.type == "command"), None)
    place = launcher.place("command") if launcher else Place(copy.folder / "hooks" / "hooks.json")
    if copy.python is None or copy.python.version < OLDEST:
        problem = f"{copy.command} does not start Python 3.9 or newer, so none of the recipes runs."
        yield Finding("error", "interpreter-unusable", place, problem, f"Install it, or {_CHOOSE}")
    elif (extra := _overhead(copy.command, copy.python.executable)) > SLOW_MILLISECONDS:
        problem = (
            f"{copy.command} is slow: a shim in front of it adds {extra:.0f} ms to every tool call."
        )
        fix = f"Put {Path(copy.python.executable).parent} first on your PATH, or {_CHOOSE}"
        yield Finding("warning", "interpreter-slow", place, problem, fix)


def _overhead(command: str, executable: str) -> float:
    """What a shim costs. The best of a few runs each, so that a busy machine is not blamed."""
    program = shutil.which(command)
    if program is None or Path(program).resolve() == Path(executable).resolve():
        return 0
    pairs = [(_milliseconds(program), _milliseconds(executable)) for _ in range(TIMINGS)]
    return min(shim for shim, _ in pairs) - min(direct for _, direct in pairs)


def _milliseconds(program: str) -> float:
    began = time.perf_counter()
    subprocess.run([program, "-I", "-S", "-c", ""], input=b"", capture_output=True, check=False)
    return (time.perf_counter() - began) * 1000
