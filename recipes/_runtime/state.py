"""What hooks remember between events: private to the user, and outside the repository.

On a full or read-only disk, nothing is saved. Only `replace` and `open_private` raise.
"""

from __future__ import annotations

import json
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How the name of a file that is still being written ends.
DRAFT = ".tmp"
_POLL_SECONDS = 0.02


def root() -> str:
    base = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.expanduser(os.path.join("~", ".local", "state"))
    return os.path.join(base, "hookgen")


def key(*parts: str) -> str:
    """Return a short hash of the texts, for use in a file name."""
    import zlib

    data = "\0".join(parts).encode("utf-8", "surrogatepass")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def path(session: str, name: str) -> str:
    """Where a conversation keeps the file `name`. Conversations are pruned by age."""
    plain = session.isascii() and session.replace("-", "").isalnum() and len(session) < 80
    return os.path.join(root(), "sessions", session if plain else key(session), name)


def open_private(file: str, flags: int) -> int:
    """Open a file under the state folder for writing, making its folders first if need be."""
    flags |= os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)
    try:
        return os.open(file, flags, 0o600)
    except FileNotFoundError:
        os.makedirs(root(), 0o700, exist_ok=True)
        os.makedirs(os.path.dirname(file), 0o700, exist_ok=True)
        return os.open(file, flags, 0o600)


def read(file: str) -> Any:
    """The JSON value in a state file, or None."""
    try:
        with open(file, "rb") as source:
            return json.loads(source.read())
    except (OSError, ValueError):
        return None


def write(file: str, value: object) -> bool:
    """As `replace`, but returns False where that raises."""
    try:
        replace(file, value)
    except OSError:
        return False
    return True


def write_first(file: str, value: object) -> None:
    """As `write`, but where several processes try, only the first one's value is stored."""
    draft = f"{file}.{os.getpid()}"
    try:
        replace(draft, value)
        os.link(draft, file)
    except OSError:
        pass
    remove(draft)


def replace(file: str, value: object) -> int:
    """Store a JSON value whole or not at all, and return its size. Raises OSError."""
    draft = f"{file}.{os.getpid()}{DRAFT}"
    try:
        with open(open_private(draft, os.O_TRUNC), "wb") as target:
            size = target.write(json.dumps(value).encode())
        put_in_place(draft, file)
    except BaseException:
        remove(draft)
        raise
    return size


def put_in_place(draft: str, file: str) -> None:
    """`os.replace`, which Windows refuses for as long as a reader has the file open."""
    for _ in range(100 if os.name == "nt" else 0):
        try:
            return os.replace(draft, file)
        except PermissionError:
            time.sleep(0.01)
    return os.replace(draft, file)


def remove(file: str) -> None:
    try:  # noqa: SIM105 - contextlib is slow to import
        os.unlink(file)
    except OSError:
        pass


def first_time(session: str, topic: str) -> bool:
    """Return True once per conversation and topic, or always if the disk cannot be written."""
    try:
        os.close(open_private(path(session, f"told-{key(topic)}"), os.O_EXCL))
    except OSError as error:
        return not (isinstance(error, FileExistsError) and os.path.isdir(root()))
    return True


def hold_lock(file: str, deadline: float) -> bool:
    """Take a lock until the process ends. Waits for it until a `time.monotonic()` reading."""
    return acquire_lock(file, deadline) is not None


def wait_for_lock(file: str, deadline: float) -> None:
    descriptor = acquire_lock(file, deadline)
    if descriptor is not None:
        os.close(descriptor)


def acquire_lock(file: str, deadline: float) -> int | None:
    """As `hold_lock`, but gives the descriptor, whose closing frees the lock."""
    try:
        descriptor = open_private(file, 0)
    except OSError:
        return None
    while not _try_lock(descriptor):
        if time.monotonic() >= deadline:
            os.close(descriptor)
            return None
        time.sleep(_POLL_SECONDS)
    return descriptor


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True
