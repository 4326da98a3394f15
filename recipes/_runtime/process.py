"""Starts other programs, and ends them with their children."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import subprocess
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


def run(
    command: list[str] | str,
    cwd: str,
    timeout: float,
    *,
    stdin: bytes = b"",
    env: dict[str, str] | None = None,
) -> Finished:
    """Run a list directly, or a string in a POSIX shell. `env` adds to the environment."""
    import subprocess
    import threading

    try:
        process = subprocess.Popen(
            startable(command),
            cwd=cwd,
            env={**os.environ, **env} if env else None,
            stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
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
    import re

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
    try:
        with pipe:
            pipe.write(data)
    except OSError:
        pass


def _stop(process: subprocess.Popen[bytes]) -> None:
    end(process.pid)
    process.kill()
    process.wait()


def end(pid: int) -> None:
    """Kill a process that `run` or `detach` started, and all that it started."""
    if sys.platform == "win32":
        import subprocess

        null = subprocess.DEVNULL
        subprocess.call(["taskkill", "/F", "/T", "/PID", str(pid)], stdout=null, stderr=null)
    else:
        try:  # noqa: SIM105 - contextlib is slow to import
            os.killpg(pid, 9)
        except OSError:
            pass


def git(cwd: str, *arguments: str, timeout: float = 10, stdin: bytes = b"") -> str | None:
    """What git prints, or None if it fails. It takes no lock and leaves the index as it is."""
    words = ["--no-optional-locks", *arguments]
    if stdin or sys.platform == "win32":
        done = run(["git", *words], cwd, timeout, stdin=stdin)
    else:
        done = _spawn(["git", "-C", cwd, *words], time.monotonic() + timeout)
    return os.fsdecode(done.stdout) if done.status == 0 else None


def _spawn(command: list[str], deadline: float) -> Finished:
    """`run` for output alone. Most hooks ask git, and subprocess is slow to import."""
    import select

    reading, writing = os.pipe()
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, writing, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    with open(reading, "rb", buffering=0) as pipe:
        try:
            pid = os.posix_spawnp(
                command[0], command, os.environ, file_actions=streams, setpgroup=0
            )
        except (OSError, ValueError):
            return Finished(127)
        finally:
            os.close(writing)
        output, ended = bytearray(), False
        try:
            while not ended and time.monotonic() < deadline:
                if select.select([pipe], [], [], 0.1)[0]:
                    chunk = pipe.read(1 << 16)
                    output += chunk
                    ended = not chunk
        finally:
            if not ended:
                end(pid)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return Finished(status if ended else None, bytes(output))


def detach(command: list[str], stdin: bytes) -> None:
    """Start a program that outlives the hook and delays nothing. `stdin` must fit in a pipe."""
    import subprocess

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
