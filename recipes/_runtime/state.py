"""What hooks remember between events: private to the user, and outside the repository.

A full or read-only disk loses the memory and never raises.
"""

from __future__ import annotations

import json
import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def root() -> str:
    base = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.expanduser(os.path.join("~", ".local", "state"))
    return os.path.join(base, "hookgen")


def key(*parts: str) -> str:
    """A short file name that stands for any texts."""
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


def write(file: str, value: object, *, replace: bool = True) -> bool:
    """Store a JSON value whole or not at all. Without `replace`, only the first writer succeeds."""
    draft = f"{file}.{os.getpid()}.tmp"
    try:
        with open(open_private(draft, os.O_TRUNC), "wb") as target:
            target.write(json.dumps(value).encode())
        (put_in_place if replace else os.link)(draft, file)
    except OSError:
        return False
    finally:
        remove(draft)
    return True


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
    """True once per conversation and topic; always true where that cannot be remembered."""
    try:
        os.close(open_private(path(session, f"told-{key(topic)}"), os.O_EXCL))
    except OSError as error:
        return not (isinstance(error, FileExistsError) and os.path.isdir(root()))
    return True
