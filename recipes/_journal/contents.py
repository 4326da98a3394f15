"""The bytes behind versions, whether the store, git or the worktree has them."""

from __future__ import annotations

import os

from recipes._journal import links, records
from recipes._journal.capture import read_version
from recipes._journal.records import Version
from recipes._journal.store import Store
from recipes._runtime.git import objects
from recipes._runtime.git.objects import ObjectDatabase

_MAX_REMEMBERED_COMMITS = 4


class Contents:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._commits: dict[tuple[str, str], dict[str, Version] | None] = {}
        self._blob_ids: dict[tuple[str, int], tuple[str, str]] = {}

    def database(self, repository: str) -> ObjectDatabase:
        """`repository` is a key of a snapshot's `heads`."""
        store = self._store
        top = os.path.join(store.top, repository)
        return ObjectDatabase(top, links.folder_for(store, repository), store.path("scratch"))

    def committed_files(self, repository: str, commit: str) -> dict[str, Version] | None:
        """Return a commit's files by their paths from the top, or None if git no longer has it."""
        if (repository, commit) not in self._commits:
            if len(self._commits) >= _MAX_REMEMBERED_COMMITS:
                del self._commits[next(iter(self._commits))]
            files = self.database(repository).files(commit) if commit else {}
            versions = {
                repository + path: records.committed(entry) for path, entry in (files or {}).items()
            }
            self._commits[repository, commit] = None if files is None else versions
        return self._commits[repository, commit]

    def read(self, wanted: Version, path: str = "") -> bytes | None:
        """Return a version's bytes, or None if it is deleted or there is no copy.

        With `path`, a file that is in the worktree but not yet in the store is found too.
        """
        if wanted.is_committed:
            return self._read_blob(wanted.blob, path)
        if not wanted.digest:
            return None
        if self._store.holds(wanted.digest):
            return content(self._store.path("objects", wanted.digest))
        file = os.path.join(self._store.top, path)
        return content(file) if read_version(file).digest == wanted.digest else None

    def same(self, path: str, first: Version, second: Version, *, any_eol: bool = False) -> bool:
        """Whether two versions of a path are equal, though one may be committed and one copied.

        With `any_eol`, a copy with CRLF line ends equals a committed file with LF.
        """
        if first.is_committed == second.is_committed:
            return first == second
        in_git, copied = (first, second) if first.is_committed else (second, first)
        same_link = (in_git.mode == "link") == (copied.mode == "link")
        same_mode = in_git.is_executable == copied.is_executable or os.name == "nt"
        if not (copied.digest and same_link and same_mode):
            return False
        exact, with_lf = self.blob_ids(copied, path, in_git.blob)
        return in_git.blob == exact or (any_eol and in_git.blob == with_lf)

    def merge(
        self, path: str, ours: Version | bytes, base: Version, theirs: Version
    ) -> Version | bytes | None:
        """Apply the change from `base` to `theirs` to `ours`. Returns None on a conflict."""
        if isinstance(ours, Version):
            if self.same(path, ours, base, any_eol=True):
                return theirs
            if self.same(path, ours, theirs, any_eol=True):
                return ours
            if ours.mode == "link":
                return None
        texts: list[bytes] = []
        for side in (ours, base, theirs):
            text = side if isinstance(side, bytes) else self.read(side, path)
            if text is None:
                return None
            is_committed = isinstance(side, Version) and side.is_committed
            if is_committed and texts and b"\r\n" in texts[0] and b"\r" not in text:
                # Git stores LF where it checks out CRLF.
                text = text.replace(b"\n", b"\r\n")
            texts.append(text)
        return objects.merge(*texts)

    def merges_to(
        self, path: str, ours: Version, base: Version, theirs: Version, result: Version
    ) -> bool:
        """Whether `merge` gives `result`."""
        merged = self.merge(path, ours, base, theirs)
        if isinstance(merged, Version):
            return self.same(path, merged, result, any_eol=True)
        return merged is not None and merged == self.read(result, path)

    def blob_ids(self, copied: Version, path: str, like: str) -> tuple[str, str]:
        """Return git's ids for a copied version: as it is, and with LF line ends."""
        key = copied.digest, len(like)
        if key not in self._blob_ids:
            data = self.read(copied, path)
            if data is None:
                return "", ""
            with_lf = data.replace(b"\r\n", b"\n")
            self._blob_ids[key] = objects.blob_id(data, like), objects.blob_id(with_lf, like)
        return self._blob_ids[key]

    def _read_blob(self, blob: str, path: str) -> bytes | None:
        last = self._store.last_checkpoint()
        repositories = {"", *(last.heads if last else ()), *self._store.about.linked}
        nearest = max(folder for folder in repositories if path.startswith(folder))
        for repository in [nearest, *sorted(repositories - {nearest})]:
            if (data := self.database(repository).read(blob)) is not None:
                return data
        return None


def content(file: str) -> bytes:
    """Return a file's bytes, or a link's target."""
    if os.path.islink(file):
        return os.fsencode(os.readlink(file))
    with open(file, "rb") as source:
        return source.read()
