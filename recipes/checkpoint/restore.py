"""Changes one file for an undo. It never writes over bytes that the store does not hold."""

from __future__ import annotations

import os

from recipes._journal.capture import read_version
from recipes._journal.contents import content
from recipes._journal.records import DELETED, Version, folders_of, is_reached_without_links, unread
from recipes._journal.store import Store, sha256
from recipes._runtime import state

_DRAFT = ".hookgen-undo"


class Restoration:
    """`source` is a file with the wanted bytes. If no copy was ever made, it is moved back."""

    def __init__(self, path: str, now: Version, wanted: Version, source: str) -> None:
        self.path = path
        self.now = now
        self.wanted = wanted
        self.source = source
        self.is_move = wanted.is_left_out

    @property
    def verb(self) -> str:
        if self.is_move:
            return "move"
        if not self.wanted.exists:
            return "delete"
        return "revert" if self.now.exists else "recreate"

    def check(self, store: Store) -> None:
        """Raise OSError unless the file is as planned, and the store has a copy of it."""
        found = present(store.top, self.path)
        if found not in (DELETED, self.now):
            raise OSError("it changed while the undo was waiting")
        if found.exists and not store.holds(found.digest):
            raise OSError("the store has no copy of it")

    def apply(self, store: Store, private_folders: dict[str, int]) -> None:
        top, file = store.top, os.path.join(store.top, self.path)
        if not is_reached_without_links(top, self.path):
            raise OSError("one of its folders is a link")
        if not self.wanted.exists:
            self.check(store)
            os.unlink(file)
            _remove_empty_folders(top, os.path.dirname(file))
            return
        for folder in folders_of(self.path):
            os.makedirs(
                os.path.join(top, folder), private_folders.get(folder, 0o777), exist_ok=True
            )
        if self.is_move:
            if os.path.lexists(file) or unread(os.lstat(self.source)) != self.wanted:
                raise OSError("it changed while the undo was waiting")
            os.rename(self.source, file)
            _remove_empty_folders(top, os.path.dirname(self.source))
            return
        draft = os.path.join(os.path.dirname(file), _DRAFT)
        state.remove(draft)
        try:
            self._write(draft)
            self.check(store)
            if os.path.isdir(file) and not os.path.islink(file):
                for folder, _, _ in os.walk(file, topdown=False):
                    os.rmdir(folder)
            state.put_in_place(draft, file)
        finally:
            state.remove(draft)

    def _write(self, draft: str) -> None:
        if self.wanted.mode == "link":
            os.symlink(os.fsdecode(content(self.source)), draft)
            return
        descriptor = state.open_private(draft, os.O_EXCL)
        with open(descriptor, "wb") as copy, open(self.source, "rb") as source:
            if sha256(source, copy) != self.wanted.digest:
                raise OSError("its copy in the store is damaged")
        os.chmod(draft, int(self.wanted.mode, 8))


def present(top: str, path: str, store: Store | None = None) -> Version:
    """Read a file of the worktree. One that lies behind a link is not the worktree's."""
    if not is_reached_without_links(top, path):
        return DELETED
    return read_version(os.path.join(top, path), store)


def _remove_empty_folders(top: str, folder: str) -> None:
    while folder != top and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)
