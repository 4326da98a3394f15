"""The processes of checks. Unlike `process.run`, this keeps only the end of a long output, and
does not wait for a server that a check left running."""

from __future__ import annotations

import os
import signal
import subprocess
import threading

from recipes._runtime import process

KEPT_BYTES = 4_000_000
DRAIN_SECONDS = 1.0
_ENDING = [number for number in signal.Signals if number.name in ("SIGHUP", "SIGINT", "SIGTERM")]


class Children:
    """Within a `with` block on the main thread, a signal that ends the hook ends its checks too.

    Each has a session of its own, so an interruption would not reach it.
    """

    def __enter__(self) -> Children:
        self._running: set[int] = set()
        self._received = 0
        self._handlers = {number: signal.signal(number, self._end_all) for number in _ENDING}
        return self

    def __exit__(self, *error: object) -> None:
        if self._received:
            os._exit(128 + self._received)
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def run(
        self, command: list[str], cwd: str, env: dict[str, str], timeout: float
    ) -> tuple[int | None, bytes]:
        """Return the exit status, which is None if time ran out, and the output."""
        child = process.start(command, cwd, env=env, stderr=subprocess.STDOUT)
        self._running.add(child.pid)
        # A signal that came while the check was starting could not end it yet.
        result = _wait(child, 0 if self._received else timeout)
        self._running.discard(child.pid)
        if self._received:
            raise KeyboardInterrupt
        return result

    def _end_all(self, number: int, frame: object) -> None:
        self._received = number
        for pid in list(self._running):
            process.end(pid)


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
    while child.stdout and (chunk := os.read(child.stdout.fileno(), 65536)):
        kept += chunk
        del kept[:-KEPT_BYTES]
