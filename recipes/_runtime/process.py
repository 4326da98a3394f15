"""Starts other programs, and ends them with their children.

`subprocess` is slow to import, so code that runs at every event imports this module when needed.
"""

from __future__ import annotations

import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO

LOG_BYTES = 4_000_000

if sys.platform == "win32":
    # Otherwise a git.exe in the project's folder would be started in place of git.
    os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112

# The signals with which an agent or a terminal ends a hook. Windows has no SIGHUP.
ENDING = [number for number in signal.Signals if number.name in ("SIGHUP", "SIGINT", "SIGTERM")]


class Finished:
    """`status` is None when time ran out, and 127 when the program could not start."""

    def __init__(self, status: int | None, stdout: bytes = b"", stderr: bytes = b"") -> None:
        self.status = status
        self.stdout = stdout
        self.stderr = stderr

    @property
    def text(self) -> str:
        return self.stdout.decode("utf-8", "replace")


class Program:
    """A list that is started directly, or a string in a POSIX shell. Raises OSError or ValueError.

    `env` adds to the environment. With `as_log`, stderr goes into stdout, and only its end is kept.
    """

    def __init__(
        self,
        command: list[str] | str,
        cwd: str,
        *,
        stdin: bytes = b"",
        env: dict[str, str] | None = None,
        as_log: bool = False,
    ) -> None:
        self._child = subprocess.Popen(
            _startable(command),
            cwd=cwd,
            env={**os.environ, **env} if env else None,
            stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if as_log else subprocess.PIPE,
            start_new_session=True,
        )
        self._stdin = stdin

    def finish(self, timeout: float, linger: float = threading.TIMEOUT_MAX) -> Finished:
        """Give the program its input, read its output, and end it after `timeout` seconds.

        What it left running may go on printing for `linger` more seconds, within the timeout.
        """
        child, deadline = self._child, time.monotonic() + min(timeout, threading.TIMEOUT_MAX)
        stdout, stderr = bytearray(), bytearray()
        try:
            readers = [_thread(_collect, child.stdout, stdout, child.stderr is None)]
            if child.stderr:
                readers.append(_thread(_collect, child.stderr, stderr, False))
            if child.stdin:
                _thread(_feed, child.stdin, self._stdin)
            # `wait` with a timeout polls, and would notice the end up to 50 ms late.
            _thread(child.wait).join(deadline - time.monotonic())
            deadline = min(deadline, time.monotonic() + linger)
            for reader in readers:
                reader.join(deadline - time.monotonic())
        except BaseException:
            # Do not ask `is_alive` here: it is False for a thread whose `join` was interrupted.
            self.end()
            raise
        status = child.returncode
        if status is None or any(reader.is_alive() for reader in readers):
            self.end()
        return Finished(status, bytes(stdout), bytes(stderr))

    def end(self) -> None:
        """Kill the program and all that it started."""
        end(self._child.pid)
        self._child.kill()


def run(
    command: list[str] | str,
    cwd: str,
    timeout: float,
    *,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
) -> Finished:
    """Start a `Program`, and wait for its output for at most `timeout` seconds."""
    try:
        program = Program(command, cwd, stdin=stdin, env=env)
    except (OSError, ValueError) as error:
        return Finished(127, stderr=str(error).encode("utf-8", "replace"))
    return program.finish(timeout)


def _startable(command: list[str] | str) -> list[str] | str:
    """Return what to give `Popen`, so that a list's program gets each argument as it is."""
    if isinstance(command, str):
        return [shell(), "-c", command]
    if sys.platform == "win32" and command[0].lower().endswith((".cmd", ".bat")):
        # cmd.exe reads a batch file's arguments, and would split `r&d.js` into two commands.
        cmd = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
        return f'"{cmd}" /d /v:off /s /c "{" ".join(map(_quoted_for_cmd, command))}"'
    return command


def _quoted_for_cmd(word: str) -> str:
    """Quotes protect all but `%`, which has to step outside them to be escaped."""
    parts = (re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", part) for part in word.split("%"))
    return "^%".join(f'"{part}"' for part in parts)


def shell() -> str:
    """Return a POSIX shell, so that a line means the same everywhere. On Windows it is Git's."""
    if sys.platform != "win32":
        return "/bin/sh"
    named = os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", "")
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    beside_git = [
        os.path.join(folder, up, "bin", "sh.exe")
        for folder in folders
        if os.path.isfile(os.path.join(folder, "git.exe"))
        for up in ("..", os.path.join("..", ".."))
    ]
    for path in (named, *beside_git, *(os.path.join(folder, "sh.exe") for folder in folders)):
        if os.path.isfile(path):
            return os.path.normpath(path)
    raise FileNotFoundError("sh: command not found. Install Git for Windows")


def _thread(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _feed(pipe: BinaryIO, data: bytes) -> None:
    with contextlib.suppress(OSError), pipe:
        pipe.write(data)


def _collect(pipe: BinaryIO, kept: bytearray, only_the_end: bool) -> None:
    with pipe:
        while chunk := os.read(pipe.fileno(), 65536):
            kept += chunk
            if only_the_end:
                del kept[:-LOG_BYTES]


def end(pid: int) -> None:
    """Kill a process that leads its own session, and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def detach(command: list[str], stdin: bytes) -> None:
    """Start a program that outlives the hook and delays nothing. `stdin` must fit in a pipe."""
    child = subprocess.Popen(
        command,
        cwd=os.path.abspath(os.sep),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
    assert child.stdin
    with child.stdin:
        child.stdin.write(stdin)
