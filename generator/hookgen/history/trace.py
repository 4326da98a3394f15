"""Runs someone else's hook, and logs its start and end. It runs at every event, so import little.

The log never gets the hook's arguments, its input or its output.
"""

import errno
import math
import os
import re
import select
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NoReturn

from hookgen import process
from hookgen.agents import events
from recipes._runtime import log
from recipes._runtime.command_hooks import as_object, decision_of, json_object

_FORWARDED = ("SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")
_CHUNK_BYTES = 65_536
_CHUNKS_IN_A_PIPE = 16
_KEPT_BYTES = 64_000_000
# The client closes stdin at once. A terminal or an open pipe must not hold the hook up for long.
_INPUT_SECONDS = 0.5
_LINGER_SECONDS = 0.1
# Redact more of stderr than the log keeps, or a cut could separate a value from its `password=`.
_READ_CHARACTERS = 4000
_LAUNCHERS = r"(python|node|bun|deno|ruby|perl|php|uv|tsx|pwsh|env|(ba|z|da|k|fi)?sh)[\d.]*(\.exe)?"
_SCRIPT = r"[\w.-]+\.(py|[cm]?[jt]s|sh|bash|zsh|rb|pl|php|ps1)"


def trace(command: list[str], name: str = "") -> NoReturn:
    """Run `command` with this process's streams, then exit with its status or signal."""
    stdin = _read_ahead()
    payload = json_object(stdin)
    name = name or hook_name(command)
    event = _text(payload, "hook_event_name")[:100]
    run = log.RunRecord(event)
    run.start(source="trace", hook=name, **_start_fields(payload))
    began = time.monotonic()
    try:
        child = _start(command)
    except OSError as error:
        # The statuses that a shell gives, neither of which blocks Claude.
        status = 127 if error.errno == errno.ENOENT else 126
        outcome = {"decision": "error", "error": f"cannot start: {error.strerror}"}
        with suppress(OSError):
            os.write(2, os.fsencode(f"hookgen trace: {command[0]}: {error.strerror}\n"))
    else:
        status, stdin, stdout, stderr = _relay_until_exit(child, stdin)
        outcome = {"decision": decision(event, status, stdout)}
        if outcome["decision"] in ("error", "killed"):
            arguments = [word for word in command[1:] if os.path.split(word)[1] != name]
            outcome["error"] = cause(status, stderr, stdin, arguments)
    run.end(outcome["decision"], [{"recipe": name, "ms": log.since(began), **outcome}])
    if status < 0:
        # SIGKILL has no handler to reset.
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    # A thread may still be waiting on stdin, and nothing is buffered.
    os._exit(status if status >= 0 else 128 - status)


def hook_name(command: list[str]) -> str:
    """Return the script that an interpreter is given, or else the program."""
    program = Path(command[0]).name
    for word in command[1:] if re.fullmatch(_LAUNCHERS, program) else ():
        # What follows one of these is code, or a module's own arguments.
        if re.fullmatch(r"-[A-Za-z]*[cemp]|--eval|--print|-Command", word):
            break
        if word.startswith("-") or word == "run" or "=" in word or re.fullmatch(_LAUNCHERS, word):
            continue
        is_script = re.fullmatch(_SCRIPT, Path(word).name) or os.access(word, os.R_OK)
        return Path(word).name if is_script else program
    return program


def decision(event: str, status: int, stdout: bytes) -> str:
    """Return what the client makes of a hook's exit status and output."""
    if status < 0:
        return "killed"
    answered = decision_of(event, status, stdout, "", events.takes_exit_2(event))
    return (answered.verdict or "pass") if answered else "error"


def cause(status: int, stderr: bytes, stdin: bytes, arguments: list[str]) -> str:
    """Return the end of stderr, without words from the payload, `arguments` or secret variables."""
    from recipes._credentials import names, redaction
    from recipes._runtime import failure

    payload = json_object(stdin)
    for field in ("cwd", "transcript_path"):
        payload.pop(field, None)
    secrets = [
        value for key, value in os.environ.items() if names.is_unsafe_to_log(key) or "://" in value
    ]
    end = stderr.decode("utf-8", "replace").strip()[-_READ_CHARACTERS:]
    end = redaction.text(end, keep=_READ_CHARACTERS)
    long_with_digits = re.findall(r"\b(?=\w*\d)\w{20,}", end)
    private = [payload or stdin.decode("utf-8", "replace"), arguments, secrets, long_with_digits]
    how = f"exit {status}" if status > 0 else f"signal {-status}"
    return f"{how}: {failure.end_without(end, str(private))}" if end else how


def _start_fields(payload: dict[str, Any]) -> dict[str, str]:
    cwd = _text(payload, "cwd")
    with suppress(OSError):
        cwd = cwd or str(Path.cwd())
    tool_input = as_object(payload.get("tool_input"))
    file = _text(tool_input, "file_path") or _text(tool_input, "notebook_path")
    return {
        "project": os.environ.get("CLAUDE_PROJECT_DIR") or cwd,
        "session": _text(payload, "session_id"),
        "tool": _text(payload, "tool_name"),
        "file": file and str(Path(cwd, file)),
        "call": _text(payload, "tool_use_id"),
    }


def _text(fields: dict[str, Any], name: str) -> str:
    return fields[name] if isinstance(fields.get(name), str) else ""


def _read_ahead() -> bytes:
    """Read the payload before the hook starts, since the hook may never read it."""
    deadline, data = time.monotonic() + _INPUT_SECONDS, bytearray()
    with suppress(OSError):
        while (left := deadline - time.monotonic()) > 0 and _is_readable(0, left):
            chunk = os.read(0, _CHUNK_BYTES)
            data += chunk
            if not chunk or len(data) > _KEPT_BYTES:
                break
    return bytes(data)


def _start(command: list[str]) -> process.Child:
    pipe = process.PIPE
    try:
        return process.start(command, stdin=pipe, stdout=pipe, stderr=pipe, close_fds=False)
    except OSError as error:
        if error.errno != errno.ENOEXEC or sys.platform == "win32":
            raise
    # The client's shell would run a script that has no #! line.
    return _start(["/bin/sh", "-c", '"$@"', "sh", *command])


def _relay_until_exit(child: process.Child, read_ahead: bytes) -> tuple[int, bytes, bytes, bytes]:
    """Wait for the hook, and return its exit status, stdin, stdout and stderr."""
    assert child.stdin and child.stdout and child.stderr
    for number in (getattr(signal, name) for name in _FORWARDED if hasattr(signal, name)):
        signal.signal(number, lambda received, _: child.send_signal(received))
    stdin = Relay(child.stdin, 0, child.stdin.fileno(), read_ahead)
    stdout = Relay(child.stdout, child.stdout.fileno(), 1)
    stderr = Relay(child.stderr, child.stderr.fileno(), 2)
    status = child.wait()
    stdout.deadline = stderr.deadline = time.monotonic() + _LINGER_SECONDS
    stdout.join()
    stderr.join()
    return status, bytes(stdin.kept), bytes(stdout.kept), bytes(stderr.kept)


class Relay(threading.Thread):
    """Copies bytes between two descriptors, one of them the hook's `pipe`, and keeps a copy."""

    def __init__(self, pipe: IO[bytes], source: int, target: int, first: bytes = b"") -> None:
        super().__init__(daemon=True)
        self._pipe, self._from, self._to = pipe, source, target
        self.kept = bytearray(first)
        self.deadline = math.inf
        self.start()

    def run(self) -> None:
        # After a failed write the pipe closes, so that the hook's own write fails too.
        with suppress(OSError), self._pipe:
            self._write(bytes(self.kept))
            while time.monotonic() < self.deadline:
                if _is_readable(self._from, _LINGER_SECONDS / 2) and not self._copy_chunk():
                    return
            # The hook has exited. Copy what is still in the pipe.
            for _ in range(_CHUNKS_IN_A_PIPE + 1):
                if _is_readable(self._from, 0) and not self._copy_chunk():
                    return
            # A child of the hook still holds the pipe. Let `cat` relay it after this process exits.
            process.start(["cat"], stdin=self._from, stdout=self._to, stderr=process.DEVNULL)

    def _copy_chunk(self) -> bool:
        chunk = os.read(self._from, _CHUNK_BYTES)
        self.kept += chunk
        del self.kept[:-_KEPT_BYTES]
        self._write(chunk)
        return bool(chunk)

    def _write(self, data: bytes) -> None:
        while data:
            try:
                data = data[os.write(self._to, data) :]
            except BlockingIOError:
                # The caller left the descriptor in non-blocking mode.
                select.select([], [self._to], [])


def _is_readable(descriptor: int, seconds: float) -> bool:
    return sys.platform == "win32" or bool(select.select([descriptor], [], [], seconds)[0])
