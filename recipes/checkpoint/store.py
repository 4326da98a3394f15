"""One worktree's checkpoints, in the state folder. Every file there is written whole or not at all.

    objects/SHA256    a file's bytes, a link's target, or a list of files
    checkpoints/N     one checkpoint: a list of files by its SHA-256, and what differs from that
    git/KEY/          hard links to a repository's objects
    about             the worktree's path, options and turns, the store's size, and what was told
    signatures        which files need not be read again

A checkpoint has `heads`, the commit of each repository by its folder ("" is the top), and `files`,
an entry for each path that those commits do not describe: "MODE SHA256" with an octal mode or
"link", or `DELETED`, or `LEFT_OUT`. A folder that is left out ends in a slash.
"""

from __future__ import annotations

import io
import json
import os
import time

from recipes._runtime import BadInput, Json, lock, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

FORMAT = 1
DELETED = "deleted"
LEFT_OUT = "left-out"
LOCK_SECONDS = 10
_FOLDERS = ("objects", "checkpoints")
_BLOCK = 1 << 16


def root() -> str:
    return os.path.join(state.root(), "checkpoints")


def digest_of(entry: str | None) -> str:
    """The SHA-256 in a checkpoint's entry, or an empty string."""
    return (entry or "").partition(" ")[2]


def repository_of(checkpoint: Json, path: str) -> str:
    """The folder of the innermost repository around a path."""
    return max((one for one in checkpoint["heads"] if path.startswith(one)), key=len, default="")


def sha256(source: BinaryIO, copy: BinaryIO | None = None) -> str:
    import hashlib

    digest = hashlib.sha256()
    while block := source.read(_BLOCK):
        digest.update(block)
        if copy:
            copy.write(block)
    return digest.hexdigest()


class Store:
    """Whatever changes the store runs inside `with store:`, which holds its lock."""

    def __init__(self, top: str) -> None:
        self.top = os.path.realpath(top)
        name = f"{os.path.basename(self.top)[:40]}-{state.key(os.path.normcase(self.top))}"
        self.folder = os.path.join(root(), name)
        self.about = self._about()
        self._lists: dict[str, Json] = {}

    def __enter__(self) -> None:
        # `makedirs` would give the folder above the store the usual, open mode.
        for folder in (state.root(), root(), self.folder, *map(self.path, _FOLDERS)):
            if not os.path.isdir(folder):
                os.makedirs(folder, 0o700, exist_ok=True)
        os.close(state.open_private(self.path("lock"), 0))
        descriptor = lock.acquire(self.path("lock"), time.monotonic() + LOCK_SECONDS)
        if descriptor is None:
            raise TimeoutError("another process is using the store")
        self._lock = descriptor
        self.about = self._about()

    def __exit__(self, *error: object) -> None:
        try:
            # Writing also replaces any draft that a failed write left behind.
            self.write(self.path("about"), self.about)
        finally:
            os.close(self._lock)

    def path(self, *names: str) -> str:
        return os.path.join(self.folder, *names)

    def names(self, folder: str) -> list[str]:
        return os.listdir(self.path(folder)) if os.path.isdir(self.path(folder)) else []

    def ids(self) -> list[int]:
        """Newest first."""
        numbers = (int(name) for name in self.names("checkpoints") if name.isdigit())
        return sorted(numbers, reverse=True)

    def read(self, number: int | None) -> Json | None:
        """A checkpoint. None if it is gone or damaged."""
        record = state.read(self.path("checkpoints", str(number)))
        if not isinstance(record, dict) or record.get("format") != FORMAT:
            return None
        if (listed := self._list(record["list"])) is None:
            return None
        files = {path: entry for path, entry in {**listed, **record["changes"]}.items() if entry}
        return {**record, "id": number, "files": files}

    def last(self) -> Json | None:
        return self.read(max(self.ids(), default=None))

    def save(self, number: int, fields: Json, files: Json, last: Json | None) -> None:
        """Checkpoints share one list of files until they differ from it in too many."""
        name = last["list"] if last else ""
        listed = self._list(name) or {}
        changes = {path: files.get(path) for path, _ in listed.items() ^ files.items()}
        if not name or len(changes) > 20 + len(files) ** 0.5:
            name, changes = self.put(io.BytesIO(json.dumps(files).encode())), {}
        record = {**fields, "format": FORMAT, "list": name, "changes": changes}
        size = self.write(self.path("checkpoints", str(number)), record)
        self.about["bytes"] += 0 if last and number == last["id"] else size

    def put(self, source: BinaryIO) -> str:
        """Store some bytes, unless they are there already. Returns their SHA-256."""
        digest = sha256(source)
        file = self.path("objects", digest)
        if os.path.exists(file) and os.path.getsize(file) == source.tell():
            return digest
        source.seek(0)
        with self._draft() as draft:
            # The file may have changed since it was first read.
            digest = sha256(source, draft)
        state.put_in_place(self.path("draft"), self.path("objects", digest))
        self.about["bytes"] += source.tell()
        return digest

    def write(self, file: str, value: object) -> int:
        """Unlike `state.write`, this raises when the disk is full. Returns the size."""
        with self._draft() as draft:
            size = draft.write(json.dumps(value).encode())
        state.put_in_place(self.path("draft"), file)
        return size

    def _draft(self) -> BinaryIO:
        return open(state.open_private(self.path("draft"), os.O_TRUNC), "wb")

    def _list(self, name: str) -> Json | None:
        if name and name not in self._lists:
            self._lists[name] = state.read(self.path("objects", name))
        return self._lists.get(name)

    def _about(self) -> Json:
        found = state.read(self.path("about"))
        about = {"format": FORMAT, "turns": [], "told": [], "bytes": 0, "pruned": 0}
        about.update(found if isinstance(found, dict) else {}, top=self.top)
        if about["format"] != FORMAT:
            raise BadInput(f"{self.folder} was written by a newer hookgen. Run: hookgen update")
        return about
