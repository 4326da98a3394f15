"""Keeps the stores within their limits of age and size."""

from __future__ import annotations

import os
import time

from recipes._runtime import Json, process, state
from recipes.checkpoint import links, turns
from recipes.checkpoint.store import Store, digest_of, root

# Pruning to less than the limit leaves room for many checkpoints before the next time.
_HEADROOM = 0.8
# Stands for all the links to objects that git has deleted. They are kept or pruned together.
_ORPHANS = "orphans"


def run(store: Store, max_bytes: float, oldest: float) -> None:
    """Keep the checkpoints in use, then the newest others that fit. The store must be locked."""
    ids = store.ids()
    in_use = turns.in_use(store) | set(ids[:1])
    sizes = {name: os.path.getsize(store.path("objects", name)) for name in store.names("objects")}
    orphans = links.orphans(store)
    sizes[_ORPHANS] = sum(orphans.values())
    lost = _lost_commits(store, ids) if orphans else set()
    needed: set[str] = set()
    total, is_full = 0, False
    for number in sorted(ids, key=lambda number: number not in in_use):
        file = store.path("checkpoints", str(number))
        checkpoint = None if is_full else store.read(number)
        if checkpoint and (number in in_use or checkpoint["time"] > oldest):
            more = _objects(checkpoint, lost) - needed
            size = os.path.getsize(file) + sum(sizes.get(name, 0) for name in more)
            if number in in_use or total + size <= max_bytes * _HEADROOM:
                needed |= more
                total += size
                continue
            is_full = True
        state.remove(file)
    for name in sizes.keys() - needed - {_ORPHANS}:
        state.remove(store.path("objects", name))
    if orphans and _ORPHANS not in needed:
        links.release(store, list(orphans))
    # What an undo that was killed left behind.
    for name in store.names("scratch"):
        if os.path.getmtime(store.path("scratch", name)) < time.time() - turns.LIVE_SECONDS:
            _remove_folder(store.path("scratch", name))
    store.about.update(bytes=total, pruned=time.time())
    _remove_expired_stores(store)


def _objects(checkpoint: Json, lost: set[str]) -> set[str]:
    found = {checkpoint["list"], *map(digest_of, checkpoint["files"].values())}
    return found if lost.isdisjoint(checkpoint["heads"].values()) else found | {_ORPHANS}


def _lost_commits(store: Store, ids: list[int]) -> set[str]:
    """The commits of checkpoints that their repositories do not have."""
    commits: dict[str, set[str]] = {}
    for checkpoint in filter(None, map(store.read, ids)):
        for repository, commit in checkpoint["heads"].items():
            commits.setdefault(repository, set()).add(commit)
    lost: set[str] = set()
    for repository, wanted in commits.items():
        folder = os.path.join(store.top, repository)
        query = ("--git-dir=.git", "rev-list", "--no-walk", "--ignore-missing", "--stdin")
        listed = process.git(folder, *query, stdin="\n".join(wanted - {""}).encode())
        lost |= wanted.difference((listed or "").split())
    return lost - {""}


def _remove_expired_stores(store: Store) -> None:
    """No event comes from a worktree that was deleted, so the others prune its store."""
    for folder in (os.path.join(root(), name) for name in os.listdir(root())):
        about = state.read(os.path.join(folder, "about"))
        expires = about.get("expires") if isinstance(about, dict) else None
        if expires and expires < time.time() and folder != store.folder:
            _remove_folder(folder)


def _remove_folder(folder: str) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)
