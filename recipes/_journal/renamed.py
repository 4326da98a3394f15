"""Finds the store of a project whose folder was renamed or moved."""

from __future__ import annotations

import contextlib
import os

from recipes._journal.store import About, Store, root
from recipes._runtime.git import history


def find_store(top: str) -> Store:
    """Return a worktree's store. One that was made under its earlier path is moved over first."""
    store = Store(top)
    if os.path.isdir(store.folder):
        return store
    # There may be no stores or no worktree, or another hook may be moving the store just now.
    with contextlib.suppress(OSError):
        inode = os.stat(top).st_ino
        for name in os.listdir(root()):
            about = About(os.path.join(root(), name, "about"))
            if about.inode == inode and not _is_at(about.top, inode) and _fits(about.top, top):
                os.rename(os.path.join(root(), name), store.folder)
    return Store(top)


def _is_at(path: str, inode: int) -> bool:
    return os.path.isdir(path) and os.stat(path).st_ino == inode


def _fits(old_top: str, top: str) -> bool:
    """A new project can get the inode of a deleted one, so the contents must match too."""
    last = Store(old_top).last_checkpoint()
    if last is None:
        return False
    if commit := last.heads.get(""):
        return bool(history.existing(top, [commit]))
    return any(os.path.lexists(os.path.join(top, path)) for path in last.files)
