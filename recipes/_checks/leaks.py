"""Tells whether a run on a copy opened files that hold the agent's work.

Linux reports that through inotify, which changes nothing about the files. Other systems cannot.
"""

from __future__ import annotations

import contextlib
import glob
import os
import struct
from collections.abc import Iterator

from recipes._checks.check import within

MAX_NEIGHBOURS = 20
_IN_OPEN = 0x20
# An inotify event: the watch's number, two fields that are of no use here, and the name's length.
_EVENT = struct.Struct("i8xI")


class Watch:
    """In a `with` block, watches the `changed` files, what Python compiled from them, and `others`.

    Afterwards `opened` has those that any program opened, or None if the system does not tell.
    """

    def __init__(self, changed: list[str], others: list[str]) -> None:
        self.opened: set[str] | None = None
        # Each watched file, and the one that it stands for.
        owners = {file: file for file in others}
        for file in changed:
            folder, name = os.path.split(file)
            signs = within(folder, f"__pycache__/{glob.escape(name.split('.')[0])}.*")
            if not os.path.lexists(file):
                # A run that misses a deleted file in the real tree reads those beside it.
                signs += within(folder, "*")[:MAX_NEIGHBOURS]
            owners.update(dict.fromkeys([*signs, file], file))
        self._owners = {file: owner for file, owner in owners.items() if os.path.isfile(file)}
        self._watches: dict[int, str] = {}
        self._queue = -1

    def __enter__(self) -> Watch:
        with contextlib.suppress(ImportError, AttributeError, TypeError, OSError):
            import ctypes

            libc = ctypes.CDLL(None)
            self._queue = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
            watches = {}
            for path, owner in self._owners.items():
                watches[libc.inotify_add_watch(self._queue, os.fsencode(path), _IN_OPEN)] = owner
            # A watch fails past the user's limit, and some file systems report nothing.
            for sample in list(self._owners)[-1:]:
                os.close(os.open(sample, os.O_RDONLY))
            if -1 not in watches and list(self._events()):
                self._watches = watches
        return self

    def __exit__(self, *error: object) -> None:
        numbers = set(self._events()) if self._watches else {-1}
        # The number -1 also tells that the queue overflowed.
        if -1 not in numbers:
            self.opened = {self._watches[number] for number in numbers}
        if self._queue >= 0:
            os.close(self._queue)

    def _events(self) -> Iterator[int]:
        with contextlib.suppress(BlockingIOError):
            while data := os.read(self._queue, 65536):
                start = 0
                while start < len(data):
                    number, length = _EVENT.unpack_from(data, start)
                    start += _EVENT.size + length
                    yield number
