"""Keeps committed files by hard links to git's objects. A link takes no space of its own, and
outlives `git gc` and the deletion of `.git`.
"""

from __future__ import annotations

import os

from recipes._runtime import state, worktree
from recipes.checkpoint.store import Store


def folder_for(store: Store, repository: str) -> str:
    """Laid out as git's `objects` folder is. `repository` is a key of a checkpoint's `heads`."""
    return store.path("git", state.key(repository))


def keep(store: Store, heads: dict[str, str]) -> bool:
    """Link the objects of each repository whose commit is new. False if links cannot be made."""
    linked = store.about.get("linked", {})
    store.about["linked"] = {
        repository: commit
        for repository, commit in heads.items()
        if not commit or linked.get(repository) == commit or _refresh(store, repository)
    }
    return bool(store.about["linked"] == heads)


def would_be_slow(store: Store) -> bool:
    """Whether git has thousands of unpacked objects, judged by one of their 256 folders."""
    sample = os.path.join(worktree.common_dir(store.top), "objects", "17")
    return os.path.isdir(sample) and len(os.listdir(sample)) > 4


def orphans(store: Store) -> dict[str, int]:
    """The size of each link to an object that git has deleted. Only these take space."""
    found = {}
    for folder, _, names in os.walk(store.path("git")):
        for file in (os.path.join(folder, name) for name in names):
            if (status := os.lstat(file)).st_nlink == 1:
                found[file] = status.st_size
    return found


def release(store: Store, files: list[str]) -> None:
    """Delete orphans, and link what git has repacked them into."""
    heads = store.about.pop("linked", {})
    store.write(store.path("about"), store.about)
    for file in files:
        # Windows does not delete a read-only file.
        os.chmod(file, 0o600)
        state.remove(file)
    keep(store, heads)


def _refresh(store: Store, repository: str) -> bool:
    source = os.path.join(worktree.common_dir(os.path.join(store.top, repository)), "objects")
    target = folder_for(store, repository)
    # `git clone --shared` and `--reference` borrow another repository's objects.
    lender = worktree.first_line(os.path.join(source, "info", "alternates"))
    try:
        for folder in (os.path.dirname(target), target):
            os.makedirs(folder, 0o700, exist_ok=True)
        # Packs come last, so they hold whatever a `git gc` at work takes from the other folders.
        for folder in [source, os.path.join(source, lender)] if lender else [source]:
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
