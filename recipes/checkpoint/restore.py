"""Plans an undo, and carries it out. It never writes over bytes that the store does not hold."""

from __future__ import annotations

import os
import stat

from recipes._runtime import Json, state
from recipes.checkpoint.capture import entry_of, is_reached_without_links
from recipes.checkpoint.commits import Commits
from recipes.checkpoint.compare import content
from recipes.checkpoint.store import DELETED, LEFT_OUT, Store, digest_of, repository_of, sha256

_DRAFT = ".hookgen-undo"


class Change:
    """`now` and `wanted` are entries of a checkpoint. `source` is a file with the wanted bytes."""

    def __init__(self, path: str, now: str, wanted: str, source: str) -> None:
        self.path = path
        self.now = now
        self.wanted = wanted
        self.source = source

    @property
    def verb(self) -> str:
        if self.wanted == DELETED:
            return "delete"
        return "recreate" if self.now == DELETED else "revert"


class Plan:
    """`changes` has deletions first. `refused` says why each other path stays as it is."""

    def __init__(self, store: Store, commits: Commits, target: Json, wanted: Json) -> None:
        self._store = store
        self.refused: dict[str, str] = {}
        sources = self._check_out(commits, target, wanted)
        changes = [
            change
            for path, entry in wanted.items()
            if (change := self._change(path, entry, sources.get(path, "")))
        ]
        deleted = [change for change in changes if change.wanted == DELETED != change.now]
        # Where names ignore case, deleting `A` removes `a`, so `a` has to be written again.
        folded = {change.path.lower() for change in deleted}
        self.changes = deleted + [
            change
            for change in changes
            if change.wanted != DELETED
            and (change.now != change.wanted or change.path.lower() in folded)
        ]

    def keep_present_files(self) -> Json:
        """Copy what the changes will replace into the locked store, and return its entries."""
        entries = {change.path: self._present(change.path, self._store) for change in self.changes}
        return {path: entry for path, entry in entries.items() if digest_of(entry)}

    def apply(self) -> list[Change]:
        """Returns the changes that were made. Call `keep_present_files` first."""
        done = []
        for change in self.changes:
            try:
                self._apply(change)
                done.append(change)
            except OSError as error:
                self.refused[change.path] = error.strerror or str(error)
        return done

    def _check_out(self, commits: Commits, target: Json, wanted: Json) -> dict[str, str]:
        by_repository: dict[str, list[str]] = {}
        for path, entry in wanted.items():
            if entry.startswith("git ") and _is_plain(path):
                by_repository.setdefault(repository_of(target, path), []).append(path)
        sources = {}
        for repository, paths in by_repository.items():
            folder = commits.check_out(repository, target["heads"][repository], paths)
            sources.update({path: os.path.join(folder, path) for path in paths})
        return sources

    def _change(self, path: str, wanted: str, source: str) -> Change | None:
        if not _is_plain(path):
            self.refused[path] = "it is not a path inside the project"
            return None
        present = self._present(path)
        if source:
            wanted = _with_present_permissions(entry_of(source), present)
            if not digest_of(wanted):
                self.refused[path] = "git cannot give its committed content"
                return None
        if present == LEFT_OUT:
            self.refused[path] = "it cannot be read. Move it away first"
            return None
        source = source or self._store.path("objects", digest_of(wanted))
        return Change(path, present, wanted, source)

    def _present(self, path: str, store: Store | None = None) -> str:
        if not is_reached_without_links(self._store.top, path):
            return DELETED
        return entry_of(os.path.join(self._store.top, path), store)

    def _apply(self, change: Change) -> None:
        top, file = self._store.top, os.path.join(self._store.top, change.path)
        if not is_reached_without_links(top, change.path):
            raise OSError("one of its folders is a link")
        if change.wanted == DELETED:
            self._require_a_copy(change)
            os.unlink(file)
            _remove_empty_folders(top, os.path.dirname(file))
            return
        os.makedirs(os.path.dirname(file), exist_ok=True)
        draft = os.path.join(os.path.dirname(file), _DRAFT)
        state.remove(draft)
        try:
            _write(draft, change)
            self._require_a_copy(change)
            if os.path.isdir(file) and not os.path.islink(file):
                for folder, _, _ in os.walk(file, topdown=False):
                    os.rmdir(folder)
            state.put_in_place(draft, file)
        finally:
            state.remove(draft)

    def _require_a_copy(self, change: Change) -> None:
        present = self._present(change.path)
        if present not in (DELETED, change.now):
            raise OSError("it changed while the undo was waiting")
        copy = self._store.path("objects", digest_of(present))
        if present != DELETED and digest_of(entry_of(copy)) != digest_of(present):
            raise OSError("the store has no copy of it")


def _write(draft: str, change: Change) -> None:
    mode, digest = change.wanted.split()
    if digest_of(entry_of(change.source)) != digest:
        raise OSError("its copy in the store is missing or damaged")
    if mode == "link":
        os.symlink(os.fsdecode(content(change.source)), draft)
        return
    descriptor = state.open_private(draft, os.O_EXCL)
    with open(descriptor, "wb") as copy, open(change.source, "rb") as source:
        sha256(source, copy)
    os.chmod(draft, int(mode, 8))


def _with_present_permissions(committed: str, present: str) -> str:
    """Of a file's permissions, git keeps only whether it can be run."""
    modes = [entry.partition(" ")[0] for entry in (committed, present)]
    if not all(mode.isdigit() for mode in modes):
        return committed
    wanted, mode = (int(one, 8) for one in modes)
    if (wanted ^ mode) & stat.S_IXUSR:
        mode = mode | (mode & 0o444) >> 2 if wanted & stat.S_IXUSR else mode & ~0o111
    return f"{mode:o} {digest_of(committed)}"


def _is_plain(path: str) -> bool:
    """A crafted commit can name any path."""
    names = set(path.replace(os.sep, "/").lower().split("/"))
    return names.isdisjoint(("", ".", "..", ".git")) and not os.path.splitdrive(path)[0]


def _remove_empty_folders(top: str, folder: str) -> None:
    while folder != top and not os.listdir(folder):
        os.rmdir(folder)
        folder = os.path.dirname(folder)
