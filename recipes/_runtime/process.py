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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

if sys.platform == "win32":
    # Otherwise a git.exe in the project's folder would be started in place of git.
    os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112


class Finished:
    """`status` is None when time ran out, and 127 when the program could not start."""

    def __init__(self, status: int | None, stdout: bytes = b"", stderr: bytes = b"") -> None:
        self.status = status
        self.stdout = stdout
        self.stderr = stderr

    @property
    def text(self) -> str:
        return self.stdout.decode("utf-8", "replace")


def start(
    command: list[str] | str,
    cwd: str,
    *,
    env: dict[str, str] | None = None,
    stdin: int = subprocess.DEVNULL,
    stdout: int = subprocess.PIPE,
    stderr: int = subprocess.PIPE,
    detached: bool = False,
) -> subprocess.Popen[bytes]:
    """Start a list directly, or a string in a POSIX shell. `env` adds to the environment."""
    return subprocess.Popen(
        startable(command),
        cwd=cwd,
        env={**os.environ, **env} if env else None,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0) if detached else 0,
    )


def run(
    command: list[str] | str,
    cwd: str,
    timeout: float,
    *,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
) -> Finished:
    """Start a program, give it `stdin`, and wait for its output for at most `timeout` seconds."""
    source = subprocess.PIPE if stdin else subprocess.DEVNULL
    try:
        process = start(command, cwd, env=env, stdin=source)
    except (OSError, ValueError) as error:
        return Finished(127, stderr=str(error).encode("utf-8", "replace"))
    if stdin and sys.platform == "win32":
        # There, `communicate` waits for the program to read its input, whatever the timeout.
        pipe, process.stdin = process.stdin, None
        threading.Thread(target=_feed, args=(pipe, stdin), daemon=True).start()
        stdin = b""
    try:
        stdout, stderr = process.communicate(stdin or None, timeout)
    except subprocess.TimeoutExpired as expired:
        # A child that holds the pipe open does not make a finished program a slow one.
        status = process.poll()
        _stop(process)
        return Finished(status, expired.stdout or b"", expired.stderr or b"")
    except BaseException:
        _stop(process)
        raise
    return Finished(process.returncode, stdout, stderr)


def startable(command: list[str] | str) -> list[str] | str:
    """What to give `Popen`, so that a list's program gets each argument as it is."""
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
    """A POSIX shell, so that a line means the same for a whole team. On Windows it is Git's."""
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


def _feed(pipe: BinaryIO, data: bytes) -> None:
    with contextlib.suppress(OSError), pipe:
        pipe.write(data)


def _stop(process: subprocess.Popen[bytes]) -> None:
    end(process.pid)
    process.kill()
    process.wait()


def end(pid: int) -> None:
    """Kill a process that `start` started, and all that it started."""
    if sys.platform == "win32":
        start(["taskkill", "/F", "/T", "/PID", str(pid)], os.sep).communicate()
    else:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def detach(command: list[str], stdin: bytes) -> None:
    """Start a program that outlives the hook and delays nothing. `stdin` must fit in a pipe."""
    null = subprocess.DEVNULL
    root = os.path.abspath(os.sep)
    process = start(command, root, stdin=subprocess.PIPE, stdout=null, stderr=null, detached=True)
    assert process.stdin
    with process.stdin:
        process.stdin.write(stdin)
