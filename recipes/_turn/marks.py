"""A mark tells later whether a file still holds what it held: `[status, checksum]`."""

from __future__ import annotations

import os
import stat
import zlib

MAX_FILE_BYTES = 2_000_000
MAX_READ_BYTES = 16_000_000
MAX_READ_FILES = 1000
# File times come from a clock that lags the system's by up to a tick.
CLOCK_TICK = 0.02
MISSING = "missing"

Mark = list[str]


def of_files(top: str, paths: list[str]) -> dict[str, Mark]:
    """Marks for paths from `top`. Past a budget, a file is known by its status alone."""
    found = {}
    budget = MAX_READ_BYTES
    for count, path in enumerate(paths):
        file = os.path.join(top, path)
        signature, size = status(file)
        readable = count < MAX_READ_FILES and 0 <= size <= min(budget, MAX_FILE_BYTES)
        found[path] = [signature, _checksum(file) if readable else ""]
        budget -= size if readable else 0
    return found


def holds(file: str, mark: Mark) -> bool:
    """Whether the file is as it was. Saving the same content again is no change."""
    signature, size = status(file)
    if signature == mark[0]:
        return True
    return bool(mark[1]) and 0 <= size <= MAX_FILE_BYTES and _checksum(file) == mark[1]


def kept_by_a_move(mark: Mark) -> set[str]:
    """What a file still shows under a new name: its size with its time, and its checksum."""
    return {mark[0].rpartition(" ")[0], mark[1]} - {""}


def touched_since(file: str, moment: float) -> bool:
    """What the clock says, where there is no mark. A deleted file left its time on its folder."""
    while not os.path.lexists(file) and os.path.dirname(file) != file:
        file = os.path.dirname(file)
    found = os.lstat(file)
    return max(found.st_mtime, found.st_ctime) >= moment - CLOCK_TICK


def status(file: str) -> tuple[str, int]:
    """A text that any write alters, and the size: -1 for all but a regular file."""
    try:
        found = os.lstat(file)
        if stat.S_ISLNK(found.st_mode):
            return f"link {os.readlink(file)}", -1
    except OSError:
        return MISSING, -1
    if not stat.S_ISREG(found.st_mode):
        return "special", -1
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}", found.st_size


def _checksum(file: str) -> str:
    try:
        with open(file, "rb") as source:
            content = source.read()
    except OSError:
        return ""
    return f"{zlib.crc32(content):08x}{zlib.adler32(content):08x}{os.access(file, os.X_OK):d}"
