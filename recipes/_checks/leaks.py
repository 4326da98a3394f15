"""Tells from access times whether a run on a copy read files that hold the agent's work."""

from __future__ import annotations

import glob
import os

MAX_NEIGHBOURS = 20
_SECOND = 10**9


class Watch:
    """Starts to watch the `changed` files, what Python compiled from them, and `others`."""

    def __init__(self, changed: list[str], others: list[str]) -> None:
        # Each watched file, and the one that it stands for.
        self._owners = {file: file for file in others}
        for file in changed:
            folder, name = map(glob.escape, os.path.split(file))
            signs = glob.glob(os.path.join(folder, "__pycache__", f"{name.split('.')[0]}.*"))
            if not os.path.lexists(file):
                # A run that misses a deleted file in the real tree reads those beside it.
                signs += glob.glob(os.path.join(folder, "*"))[:MAX_NEIGHBOURS]
            self._owners.update(dict.fromkeys([*signs, file], file))
        self._files = [file for file in self._owners if os.path.isfile(file)]
        try:
            self._times = _rewind(self._files) if self._records_reads() else []
        except OSError:
            self._times = []

    def reads(self) -> set[str] | None:
        """Return the files that were read since. None if the file system does not tell."""
        try:
            times = zip(self._files, self._times, _access_times(self._files))
        except OSError:
            return None
        read = {self._owners[file] for file, before, now in times if now != before}
        return read if self._times else None

    def _records_reads(self) -> bool:
        sample = self._files[-1:]
        before = _rewind(sample)
        for file in sample:
            with open(file, "rb") as source:
                source.read(1)
        return before != _access_times(sample)


def _rewind(files: list[str]) -> list[int]:
    """Most systems record a read only while the access time is older than the write time."""
    for file in files:
        status = os.stat(file)
        if status.st_atime_ns >= status.st_mtime_ns:
            os.utime(file, ns=(status.st_mtime_ns - _SECOND, status.st_mtime_ns))
    return _access_times(files)


def _access_times(files: list[str]) -> list[int]:
    return [os.stat(file).st_atime_ns for file in files]
