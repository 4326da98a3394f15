"""The one way that the command line starts another program."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryFile
from typing import Any

__all__ = ["DEVNULL", "PIPE", "Child", "Exited", "python_behind", "run", "start"]

CANNOT_START = 127
MAX_BYTES = 256_000_000
Child = subprocess.Popen[bytes]


@dataclass(frozen=True)
class Exited:
    """`status` is None if time ran out, and CANNOT_START if the program did not start."""

    status: int | None
    stdout: bytes = b""
    stderr: bytes = b""

    @property
    def text(self) -> str:
        return self.stdout.decode(errors="replace")

    @property
    def errors(self) -> str:
        return self.stderr.decode(errors="replace")


def start(command: Sequence[str | Path], **options: Any) -> Child:
    """Start `command` with Popen's `options` and unbuffered pipes. Raises OSError."""
    return subprocess.Popen(command, bufsize=0, **options)


def run(
    command: Sequence[str | Path],
    *,
    timeout: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    own_session: bool = False,
) -> Exited:
    """Run `command` for at most `timeout` seconds, with `env` as its whole environment.

    With `own_session` it has no terminal, as a hook has none, and its children end with it.
    """
    # Files, not pipes: a child that the program leaves behind would hold a pipe open.
    with TemporaryFile() as source, TemporaryFile() as out, TemporaryFile() as err:
        source.write(stdin)
        source.seek(0)
        streams = {"stdin": source if stdin else DEVNULL, "stdout": out, "stderr": err}
        try:
            child = start(command, cwd=cwd, env=env, start_new_session=own_session, **streams)
        except (OSError, ValueError) as error:
            return Exited(CANNOT_START, stderr=str(error).encode(errors="replace"))
        try:
            with suppress(subprocess.TimeoutExpired):
                child.wait(timeout)
        finally:
            status = child.poll()
            if status is None:
                _kill(child, own_session)
        out.seek(0)
        err.seek(0)
        return Exited(status, out.read(MAX_BYTES), err.read(MAX_BYTES))


def python_behind(program: str | Path, cwd: Path | None = None) -> str:
    """Return the interpreter that `program` starts, if that is Python 3.9 or newer, or else "".

    Being on the PATH is not enough: Windows has a `python3` that only opens its store.
    """
    code = "import sys; assert sys.version_info >= (3, 9); print(sys.executable)"
    done = run([program, "-I", "-S", "-c", code], cwd=cwd, timeout=20)
    return os.fsdecode(done.stdout).strip() if done.status == 0 else ""


def _kill(child: Child, with_children: bool) -> None:
    if with_children:
        from recipes._runtime.process import end

        end(child.pid)
    child.kill()
    child.wait()
