"""A mark tells later whether a file still holds what it held: `[status, checksum]`."""

from __future__ import annotations

import os
import stat
import zlib

from recipes._runtime import state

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
    return status(file)[0] == mark[0] or (bool(mark[1]) and _checksum(file) == mark[1])


def kept_by_a_move(mark: Mark) -> set[str]:
    """The parts of a mark that a rename keeps: the size with the write time, and the checksum."""
    return {mark[0].rpartition(" ")[0], mark[1]} - {""}


def touched_since(file: str, moment: float) -> bool:
    """Whether a file's times are that late. For a deleted file, those of its folder count."""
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


def content(file: str) -> bytes | None:
    """What a regular file holds. None for anything else, and past `MAX_FILE_BYTES`."""
    if not 0 <= status(file)[1] <= MAX_FILE_BYTES:
        return None
    try:
        with open(file, "rb") as source:
            return source.read()
    except OSError:
        return None


def blob_id(data: bytes, like: str) -> str:
    """Git's id for some bytes, by the hash function of the id `like`."""
    import hashlib

    blob = b"blob %d\0%s" % (len(data), data)
    algorithm = "sha1" if len(like) == 40 else "sha256"
    return hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest()


def blob_ids(file: str, like: str) -> set[str]:
    """Git's ids for a file or link, with either line end."""
    data = os.fsencode(os.readlink(file)) if os.path.islink(file) else content(file)
    texts = () if data is None else {data, data.replace(b"\r\n", b"\n")}
    return {blob_id(text, like) for text in texts}


def tree_record(top: str, name: str) -> str:
    """A state file that all conversations in a working tree share."""
    return state.path(f"tree-{state.key(top)}", name)


def _checksum(file: str) -> str:
    data = content(file)
    if data is None:
        return ""
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}{os.access(file, os.X_OK):d}"
