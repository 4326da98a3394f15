"""The process of a check. Unlike `process.run`, it keeps only the end of a long output, and does
not wait for a server that the check left running."""

from __future__ import annotations

import os
import signal
import subprocess
import threading

from recipes._runtime import process

KEPT_BYTES = 4_000_000
DRAIN_SECONDS = 1.0
_ENDING_SIGNALS = [one for one in signal.Signals if one.name in ("SIGHUP", "SIGINT", "SIGTERM")]


def run(
    command: list[str], cwd: str, env: dict[str, str], timeout: float
) -> tuple[int | None, bytes]:
    """The exit status, which is None if time ran out, and the output."""
    child: subprocess.Popen[bytes] | None = None
    received: list[int] = []

    def leave(number: int, frame: object = None) -> None:
        """The check has a session of its own, so an interruption would not reach it."""
        received.append(number)
        if child:
            process.end(child.pid)
            os._exit(128 + number)

    handlers = {number: signal.signal(number, leave) for number in _ENDING_SIGNALS}
    try:
        child = subprocess.Popen(
            process.startable(command),
            bufsize=0,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        # A signal that came while the check was starting could not end it yet.
        if received:
            leave(received[0])
        return _wait(child, timeout)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _wait(child: subprocess.Popen[bytes], timeout: float) -> tuple[int | None, bytes]:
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
        child.kill()
    return status, bytes(kept)


def _keep_end(child: subprocess.Popen[bytes], kept: bytearray) -> None:
    while child.stdout and (chunk := child.stdout.read(65536)):
        kept += chunk
        del kept[:-KEPT_BYTES]
