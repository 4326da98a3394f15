"""Keeps committed files by hard links to git's objects. A link takes no space of its own, and
outlives `git gc` and the deletion of `.git`.
"""

from __future__ import annotations

import os

from recipes._journal.records import Snapshot
from recipes._journal.store import Store
from recipes._runtime import state, worktree


def folder_for(store: Store, repository: str) -> str:
    """Laid out as git's `objects` folder is. `repository` is a key of a checkpoint's `heads`."""
    return store.path("git", state.key(repository))


def keep(store: Store, snapshot: Snapshot) -> None:
    """Link the objects of each repository that has a new commit, stash or staged version."""
    marks = dict(snapshot.heads)
    if marks.get(""):
        marks[""] += " " + state.key(*snapshot.tips.values(), *snapshot.only_staged.values())
    _keep(store, marks)


def _keep(store: Store, marks: dict[str, str]) -> None:
    """`about.linked` gets the marks of the repositories that could be linked."""
    linked = {}
    for repository, mark in marks.items():
        if not mark or store.about.linked.get(repository) == mark or _refresh(store, repository):
            linked[repository] = mark
    store.about.linked = linked


def would_be_slow(store: Store) -> bool:
    """Whether git has thousands of unpacked objects, judged by one of their 256 folders."""
    sample = os.path.join(worktree.common_dir(store.top), "objects", "17")
    return os.path.isdir(sample) and len(os.listdir(sample)) > 4


def orphans(store: Store, repositories: set[str]) -> dict[str, int]:
    """Return the size of each link to an object that git has deleted. Only these take space.

    The link count cannot show this, because the stores of several worktrees link the same file.
    """
    sources = {folder_for(store, name): _object_folders(store, name) for name in repositories}
    found = {}
    for target in (store.path("git", name) for name in store.names("git")):
        for folder, _, names in os.walk(target):
            in_git: set[str] = set()
            for source in sources.get(target, ()):
                inner = os.path.join(source, os.path.relpath(folder, target))
                in_git.update(os.listdir(inner) if os.path.isdir(inner) else ())
            for file in (os.path.join(folder, name) for name in names if name not in in_git):
                found[file] = os.path.getsize(file)
    return found


def release(store: Store, files: list[str]) -> None:
    """Delete orphans, and link what git has repacked them into."""
    marks, store.about.linked = store.about.linked, {}
    state.replace(store.path("about"), vars(store.about))
    for file in files:
        # Windows does not delete a read-only file.
        os.chmod(file, 0o600)
        state.remove(file)
    _keep(store, marks)


def _object_folders(store: Store, repository: str) -> list[str]:
    source = os.path.join(worktree.common_dir(os.path.join(store.top, repository)), "objects")
    # `git clone --shared` and `--reference` borrow another repository's objects.
    lender = worktree.first_line(os.path.join(source, "info", "alternates"))
    return [source, os.path.join(source, lender)] if lender else [source]


def _refresh(store: Store, repository: str) -> bool:
    target = folder_for(store, repository)
    try:
        for folder in (os.path.dirname(target), target):
            os.makedirs(folder, 0o700, exist_ok=True)
        # Packs come last, so they hold whatever a `git gc` at work takes from the other folders.
        for folder in _object_folders(store, repository):
            for name in [*(name for name in os.listdir(folder) if len(name) == 2), "pack"]:
                _link(os.path.join(folder, name, ""), os.path.join(target, name, ""))
    except OSError:
        return False
    return True


def _link(source: str, target: str) -> None:
    os.makedirs(target, 0o700, exist_ok=True)
    try:
        for name in set(os.listdir(source)).difference(os.listdir(target)):
            if not name.startswith(("tmp_", ".tmp", "multi-pack-index")):
                os.link(source + name, target + name)
    except FileNotFoundError:
        pass
