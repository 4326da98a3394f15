"""Hands a traced hook's three streams on byte for byte, keeping a copy for the log's questions."""

import math
import os
import queue
import select
import sys
import threading
import time
from contextlib import suppress
from typing import IO

from hookgen import process

_CHUNK_BYTES = 65_536
_KEPT_CHUNKS = 4096
_CHUNKS_IN_A_PIPE = 16
# The client closes stdin at once. A terminal or an open pipe must not hold the hook up for long.
_INPUT_SECONDS = 0.5
_LINGER_SECONDS = 0.1


class Input:
    """Reads stdin ahead of the hook, which may never read it itself."""

    def __init__(self) -> None:
        self._kept: list[bytes] = []
        self._waiting: queue.Queue[bytes] = queue.Queue(_KEPT_CHUNKS)
        reader = threading.Thread(target=self._read, daemon=True)
        reader.start()
        reader.join(_INPUT_SECONDS)

    def so_far(self) -> bytes:
        return b"".join(self._kept)

    def feed(self, target: IO[bytes]) -> None:
        threading.Thread(target=self._write, args=(target,), daemon=True).start()

    def _read(self) -> None:
        with suppress(OSError):
            while chunk := _read(0):
                if len(self._kept) < _KEPT_CHUNKS:
                    self._kept.append(chunk)
                self._waiting.put(chunk)
        self._waiting.put(b"")

    def _write(self, target: IO[bytes]) -> None:
        with suppress(OSError), target:
            while chunk := self._waiting.get():
                _write(target.fileno(), chunk)


class Output:
    """Copies one of the hook's pipes to one of our descriptors."""

    def __init__(self, source: IO[bytes], target: int) -> None:
        self._source = source
        self._target = target
        self._last = bytearray()
        self._deadline = math.inf
        self._thread = threading.Thread(target=self._copy, daemon=True)
        self._thread.start()

    def finish(self, hook_ended: float) -> bytes:
        """Wait until all that the hook wrote is handed on, and return the last megabyte of it."""
        self._deadline = hook_ended + _LINGER_SECONDS
        self._thread.join()
        return bytes(self._last)

    def _copy(self) -> None:
        # Closing the pipe after a failed write lets the hook meet the same failure.
        with suppress(OSError), self._source:
            while time.monotonic() < self._deadline:
                if self._is_readable(_LINGER_SECONDS / 2) and not self._copy_chunk():
                    return
            for _ in range(_CHUNKS_IN_A_PIPE + 1):
                if self._is_readable(0) and not self._copy_chunk():
                    return
            # A process that the hook left behind holds the pipe. The client would not wait for it.
            process.start(["cat"], stdin=self._source, stdout=self._target, stderr=process.DEVNULL)

    def _is_readable(self, seconds: float) -> bool:
        return sys.platform == "win32" or bool(select.select([self._source], [], [], seconds)[0])

    def _copy_chunk(self) -> bool:
        chunk = _read(self._source.fileno())
        self._last += chunk
        del self._last[:-1_000_000]
        _write(self._target, chunk)
        return bool(chunk)


# The caller may have left a descriptor in non-blocking mode.
def _read(descriptor: int) -> bytes:
    while True:
        try:
            return os.read(descriptor, _CHUNK_BYTES)
        except BlockingIOError:
            select.select([descriptor], [], [])


def _write(descriptor: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(descriptor, data) :]
        except BlockingIOError:
            select.select([], [descriptor], [])
