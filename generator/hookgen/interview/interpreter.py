"""Finds the command that starts the hooks, by running the candidates."""

import subprocess

from hookgen.errors import HookgenError

CANDIDATES = ("python3", "python", "py")


def works(command: str) -> bool:
    """Windows has a `python3` that only opens its store, so being on PATH is not enough."""
    check = [command, "-I", "-S", "-c", "import sys; print(sys.version_info >= (3, 9))"]
    try:
        done = subprocess.run(
            check, stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.stdout.strip() == b"True"


def find() -> str:
    for command in CANDIDATES:
        if works(command):
            return command
    raise HookgenError(
        f"The hooks need Python 3.9 or newer, and none of {', '.join(CANDIDATES)} starts one. "
        "Install it, or name it with --data python=COMMAND."
    )
