"""Starts other programs, and ends them with their children. Import it only when one is needed."""

from __future__ import annotations

import os
import signal
import subprocess
import sys


class Finished:
    """`status` is None when time ran out, and 127 when the program could not start."""

    def __init__(self, status: int | None, stdout: bytes = b"", stderr: bytes = b"") -> None:
        self.status = status
        self.stdout = stdout
        self.stderr = stderr

    @property
    def text(self) -> str:
        return self.stdout.decode("utf-8", "replace")


def run(
    command: list[str] | str,
    cwd: str,
    timeout: float,
    *,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
    join_stderr: bool = False,
) -> Finished:
    """Run a list directly, or a string in the system's shell. `env` adds to the environment."""
    try:
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=cwd,
            env={**os.environ, **env} if env else None,
            stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if join_stderr else subprocess.PIPE,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        return Finished(127, stderr=str(error).encode("utf-8", "replace"))
    try:
        stdout, stderr = process.communicate(stdin or None, timeout)
    except subprocess.TimeoutExpired as expired:
        # A child that holds the pipe open does not make a finished program a slow one.
        status = process.poll()
        end(process.pid)
        process.wait()
        return Finished(status, expired.stdout or b"", expired.stderr or b"")
    return Finished(process.returncode, stdout, stderr or b"")


def end(pid: int) -> None:
    """Kill a process that `run` or `detach` started, and all that it started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        try:  # noqa: SIM105 - contextlib is slow to import
            os.killpg(pid, signal.SIGKILL)
        except OSError:
            pass


def git(cwd: str, *arguments: str, timeout: float = 10, stdin: bytes = b"") -> str | None:
    """What git prints, or None if it fails. It takes no lock and leaves the index as it is."""
    done = run(["git", "--no-optional-locks", *arguments], cwd, timeout, stdin=stdin)
    return os.fsdecode(done.stdout) if done.status == 0 else None


def detach(command: list[str], stdin: bytes) -> None:
    """Start a program that outlives the hook and delays nothing. `stdin` must fit in a pipe."""
    process = subprocess.Popen(
        command,
        cwd=os.path.abspath(os.sep),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
    assert process.stdin
    with process.stdin:
        process.stdin.write(stdin)
