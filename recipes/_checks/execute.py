"""Runs one check, and tells a failure of the code from a failure to run."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import threading

from recipes import _tools
from recipes._checks import no_tests, output
from recipes._checks.check import Check
from recipes._runtime import process

KEPT_BYTES = 1_000_000
DRAIN_SECONDS = 1.0
_ENDING_SIGNALS = [one for one in signal.Signals if one.name in ("SIGHUP", "SIGINT", "SIGTERM")]
_ENVIRONMENT = {
    # Test runners take this to mean: run once, and ask nothing.
    "CI": "true",
    "NO_COLOR": "1",
    # Python would run stale bytecode for a repair of the same size made in the same second.
    "PYTHONDONTWRITEBYTECODE": "1",
}
# What sh and cmd exit with when they cannot start a program.
_NOT_STARTED = (126, 127, 9009)
# What launchers print when they lack the program. `name` must then be a word of the command.
_NOT_INSTALLED = (
    r"^\S.*python[\w.]*: No module named (?P<name>[\w.]+)$",
    r"(?i)^(?:npm (?:error|ERR!)|.*ERR_PNPM_NO_SCRIPT) +missing script: \"?(?P<name>[^\s\"]+)",
    r"^error:? (?:Command|Script not found) \"(?P<name>[^\"]+)\"",
    r"^error: no such (?:sub)?command: `(?P<name>[^`]+)`",
    r"^error: 'cargo-(?P<name>\w+)(?:\.exe)?' is not installed for the toolchain",
    r"^error: Failed to spawn: `?(?P<name>[^`]+)",
    r"^Command not found: (?P<name>\S+)",
    r"^g?make: \*\*\* No rule to make target [`'](?P<name>[^']+)'\.",
    r"^g?make(?:\[\d+\])?: \*\*\* .* Error 127$",
    r"^ERROR: file or directory not found: (?P<name>\S+)",
    r"^'[^']+' is not recognized as an internal or external command",
    r"Run `bundle install` to install missing gems",
)
_SOME_FAILED = re.compile(
    r"(?m)\bFAIL|\b[1-9]\d* (?:failed|failing|errors?)\b|Traceback|^ *not ok\b|\berror TS\d"
    r"|^npm (?:error|ERR!) code (?!12[67])\d"
)


class Result:
    """`kind` is passed, failed, missing or slow. `text` is the useful end of the output."""

    def __init__(self, kind: str, status: int | None = None, text: str = "") -> None:
        self.kind = kind
        self.status = status
        self.text = text


def execute(check: Check, timeout: float) -> Result:
    if not os.path.isdir(check.folder):
        return Result("missing", text=f"there is no folder {check.folder}")
    command = check.run
    if not isinstance(command, str):
        command = [_tools.find(command[0], check.folder, check.project) or command[0], *command[1:]]
    path = _tools.search_path(check.folder, check.project)
    env = {**os.environ, **_ENVIRONMENT, "PATH": path, **check.env}
    try:
        status, printed = _run(command, check.folder, env, timeout)
    except (OSError, ValueError) as error:
        return Result("missing", text=str(error))
    if status is None:
        return Result("slow")
    return judge(check.shown, status, printed)


def judge(command: str, status: int, printed: bytes) -> Result:
    if status == 0:
        return Result("passed", status)
    text = output.plain(printed)
    if no_tests.is_the_cause(command, status, text):
        return Result("passed", status)
    if not _SOME_FAILED.search(text):
        if cause := _not_installed(command, text):
            return Result("missing", status, cause)
        if status in _NOT_STARTED:
            return Result("missing", status, output.end(text, 300) or f"exit status {status}")
    return Result("failed", status, output.useful(text))


def _not_installed(command: str, text: str) -> str:
    words = re.split(r"[\s'\";&|]+", command)
    for line in text.split("\n")[-40:]:
        for pattern in _NOT_INSTALLED:
            found = re.search(pattern, line)
            if found and ("name" not in found.groupdict() or found["name"] in words):
                return line
    return ""


def _run(
    command: str | list[str], cwd: str, env: dict[str, str], timeout: float
) -> tuple[int | None, bytes]:
    """Unlike `process.run`, keeps only the output's end, and waits for no stray child."""
    child = subprocess.Popen(
        command,
        bufsize=0,
        shell=isinstance(command, str),
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    _end_with_this_process(child)
    kept = bytearray()
    reader = threading.Thread(target=_keep_end, args=(child, kept), daemon=True)
    reader.start()
    try:
        status = child.wait(timeout)
        reader.join(DRAIN_SECONDS)
    except subprocess.TimeoutExpired:
        status = None
    if status is None or reader.is_alive():
        process.end(child.pid)
    for number in _ENDING_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    return status, bytes(kept)


def _keep_end(child: subprocess.Popen[bytes], kept: bytearray) -> None:
    while child.stdout and (chunk := child.stdout.read(65536)):
        kept += chunk
        del kept[:-KEPT_BYTES]


def _end_with_this_process(child: subprocess.Popen[bytes]) -> None:
    """The client ends a hook when the user interrupts, and a check has a session of its own."""

    def leave(number: int, frame: object) -> None:
        process.end(child.pid)
        os._exit(128 + number)

    for number in _ENDING_SIGNALS:
        signal.signal(number, leave)
