"""Which paths differ between two checkpoints, judged without writing or converting any file."""

from __future__ import annotations

import os
from functools import lru_cache

from recipes._runtime import Json
from recipes._turn import marks
from recipes._turn.listing import BY_PRODUCTS
from recipes.checkpoint.commits import Commits
from recipes.checkpoint.store import DELETED, LEFT_OUT, Store, digest_of, repository_of
from recipes.checkpoint.survey import PERMISSIONS

_Heads = tuple[tuple[str, str], ...]


class Comparison:
    def __init__(self, store: Store, commits: Commits) -> None:
        self._store = store
        self._commits = commits
        self._between = lru_cache(maxsize=4)(self._committed_differences)
        self._blob_id = lru_cache(maxsize=None)(
            lambda file, like: marks.blob_id(content(file), like)
        )

    def differences(self, old: Json, new: Json) -> dict[str, str]:
        """Each path to which `new` gives another entry, with the entry in `old`.

        A path that `old` left out is never among them: it may have been there all along.
        """
        paths = {path for path, _ in old["files"].items() ^ new["files"].items()}
        heads = [tuple(sorted(one["heads"].items())) for one in (old, new)]
        paths |= self._between(*heads) if heads[0] != heads[1] else set()
        found, repositories = {}, {"", *old["heads"]}
        for path in sorted(paths):
            was, now = self.entry(old, path), self.entry(new, path)
            # A repository that was cloned since stays whole, and the agent keeps its permissions.
            is_clone = now.startswith("git ") and repository_of(new, path) not in repositories
            stays = (is_clone and was == DELETED) or (path == PERMISSIONS and digest_of(now))
            if was != LEFT_OUT and not (stays or path.endswith("/") or self._same(path, was, now)):
                found[path] = was
        return found

    def entry(self, checkpoint: Json, path: str) -> str:
        """What a checkpoint, with its commits, says of any path."""
        files = checkpoint["files"]
        if entry := files.get(path) or self._commits.files(checkpoint["heads"]).get(path):
            return str(entry)
        names = path.split("/")
        folders = ("".join(f"{name}/" for name in names[:depth]) for depth in range(len(names)))
        is_unknown = (
            any(folder in files for folder in folders)
            or not BY_PRODUCTS.isdisjoint(names)
            or repository_of(checkpoint, path) in self._commits.missing
        )
        return LEFT_OUT if is_unknown else DELETED

    def _committed_differences(self, old: _Heads, new: _Heads) -> set[str]:
        files = self._commits.files
        return {path for path, _ in files(dict(old)).items() ^ files(dict(new)).items()}

    def _same(self, path: str, one: str, other: str) -> bool:
        """A file that has been committed or stashed since has another kind of entry."""
        committed, copied = sorted((one, other), key=lambda entry: not entry.startswith("git "))
        if not committed.startswith("git ") or copied.startswith("git ") or not digest_of(copied):
            return one == other or (one == DELETED and other == LEFT_OUT)
        _, mode, name = committed.split()
        kind, digest = copied.split()
        file = self._store.path("objects", digest)
        # The present files have not been copied yet.
        file = file if os.path.exists(file) else os.path.join(self._store.top, path)
        return (
            mode == _git_mode(kind) and os.path.lexists(file) and name == self._blob_id(file, name)
        )


def _git_mode(mode: str) -> str:
    return "120000" if mode == "link" else "100755" if int(mode, 8) & 0o100 else "100644"


def content(file: str) -> bytes:
    """A file's bytes, or a link's target."""
    if os.path.islink(file):
        return os.fsencode(os.readlink(file))
    with open(file, "rb") as source:
        return source.read()
