"""Tells whether a run on a copy read files that hold the agent's work."""

from __future__ import annotations

import contextlib
import glob
import os
import struct
import sys
from collections.abc import Iterator

from recipes._checks.check import within

MAX_NEIGHBOURS = 20
_SECOND = 10**9
_IN_OPEN = 0x20
# An inotify event on a file: the watch's number, and three fields that are of no use here.
_EVENT = struct.Struct("i12x")


class Watch:
    """In a `with` block, watches the `changed` files, what Python compiled from them, and `others`.

    Afterwards `opened` has those that any program read, or None if the system does not tell.
    """

    def __init__(self, changed: list[str], others: list[str]) -> None:
        self.opened: set[str] | None = None
        # Each watched file, and the one that it stands for.
        self._owners = {file: file for file in others}
        for file in changed:
            folder, name = os.path.split(file)
            signs = within(folder, f"__pycache__/{glob.escape(name.split('.')[0])}.*")
            if not os.path.lexists(file):
                # A deleted file cannot be watched. A run in the real tree reads its neighbours.
                signs += within(folder, "*")[:MAX_NEIGHBOURS]
            self._owners.update(dict.fromkeys([*signs, file], file))
        self._files = list(filter(os.path.isfile, self._owners))
        self._reads = (by_inotify if sys.platform == "linux" else by_access_time)(self._files)

    def __enter__(self) -> Watch:
        self._works = False
        with contextlib.suppress(ImportError, OSError):
            next(self._reads)
            # Some file systems report nothing.
            for sample in self._files[-1:]:
                with open(sample, "rb") as source:
                    source.read(1)
            self._works = bool(next(self._reads))
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.suppress(OSError):
            if self._works:
                self.opened = {self._owners[file] for file in next(self._reads)}


def by_inotify(files: list[str]) -> Iterator[list[str]]:
    """Yield, each time, the files that were opened since the last. This leaves them untouched."""
    import ctypes

    libc = ctypes.CDLL(None)
    queue = libc.inotify_init1(0)
    if queue < 0:
        raise OSError("too many inotify queues")
    with open(queue, "rb") as events:
        os.set_blocking(queue, False)
        watches = {}
        for file in files:
            watches[libc.inotify_add_watch(queue, os.fsencode(file), _IN_OPEN)] = file
        while True:
            numbers = {number for (number,) in _EVENT.iter_unpack(events.read() or b"")}
            if -1 in watches or -1 in numbers:
                raise OSError("too many files to watch, or too many events")
            yield [watches[number] for number in numbers]


def by_access_time(files: list[str]) -> Iterator[list[str]]:
    """Yield, each time, the files that were read since the last. It sets their access time back.

    Most systems record a read only while the access time is older than the write time.
    """
    read: list[str] = []
    while True:
        for file in files:
            status = os.stat(file)
            if status.st_atime_ns >= status.st_mtime_ns:
                os.utime(file, ns=(status.st_mtime_ns - _SECOND, status.st_mtime_ns))
        times = {file: os.stat(file).st_atime_ns for file in files}
        yield read
        read = [file for file in files if os.stat(file).st_atime_ns != times[file]]
