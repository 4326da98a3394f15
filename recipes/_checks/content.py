"""A fingerprint of the project's files, which staging or committing them does not change."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable

from recipes import _turn
from recipes._runtime import Event, Json, process, state
from recipes._turn import listing, marks

MAX_READ_BYTES = 100_000_000


class Content:
    """How the project differs from one commit, which stays the same for a conversation.

    That identifies the content as a list of all files would, at a cost that depends on the work
    done and not on the repository's size. `files` maps each differing path, from the project's top,
    to its mode and git's id for its content, or to `marks.MISSING`.
    """

    def __init__(self, event: Event, tree: Json | None = None) -> None:
        self._top = _turn.top(event)
        self._budget = MAX_READ_BYTES
        self.tree = tree = tree or listing.take(self._top, event.project)
        self._base = "" if tree["head"] is None else self._base_for(event.session, tree["head"])
        original, files = self._staged() if self._base else ({}, {})
        unstaged = {*listing.uncommitted(tree)} - {*tree["staged"]} | {*tree["untracked"]}
        files.update((path, self._read(path)) for path in sorted(unstaged))
        files.update((path, f"160000 {sub['head']}") for path, sub in tree["submodules"].items())
        self._prefix = prefix = listing.prefix(self._top, event.project)
        self.untracked = set(listing.within(self._top, event.project, tree["untracked"]))
        self.files = {
            path[len(prefix) :]: name
            for path, name in sorted(files.items())
            if path.startswith(prefix) and name != original.get(path)
        }

    def digest(self, selected: Callable[[str], bool] = bool) -> str:
        lines = [f"{name} {path}" for path, name in self.files.items() if selected(path)]
        return hashlib.sha256(os.fsencode("\0".join([self._base, *lines]))).hexdigest()[:24]

    def differences(self, other: Content) -> set[str]:
        return {path for path, _ in self.files.items() ^ other.files.items()}

    def set_aside_since(
        self, before: Content, work: list[str], watched: Callable[[str], bool] | None
    ) -> list[str]:
        """Note that what checks wrote since `before` is no turn's work. Returns the other changes.

        Where someone may have edited meanwhile, pass `watched`: then only untracked files that it
        does not select are taken for a check's.
        """
        written = self.differences(before)
        left = written - set(work)
        if watched:
            left = {
                path for path in left & (self.untracked | before.untracked) if not watched(path)
            }
        if left:
            _turn.set_aside(self._top, [self._prefix + path for path in left])
        return sorted(written - left)

    def _base_for(self, session: str, head: str) -> str:
        file = state.path(session, f"base-{state.key(self._top)}")
        base = state.read(file)
        if not (session and isinstance(base, str) and base.isalnum()):
            empty_tree = ("hash-object", "-t", "tree", "--stdin")
            base = head or (process.git(self._top, *empty_tree) or "").strip()
            state.write(file, base)
        return base

    def _staged(self) -> tuple[dict[str, str], dict[str, str]]:
        """The names in the base and in the index, of the files in which those two differ."""
        listed = process.git(self._top, "diff-index", "--cached", "-z", self._base, "--")
        if listed is None:
            # Content that cannot be named must not match anything that has passed.
            self._base = os.urandom(8).hex()
        words = (listed or "").split("\0")
        original, staged = {}, {}
        for change, path in zip(words[::2], words[1::2]):
            old_mode, new_mode, old_id, new_id, _ = change.lstrip(":").split()
            original[path] = f"{old_mode} {old_id}" if int(old_mode) else marks.MISSING
            staged[path] = f"{new_mode} {new_id}" if int(new_mode) else marks.MISSING
        return original, staged

    def _read(self, path: str) -> str:
        file = os.path.join(self._top, path)
        signature, size = marks.status(file)
        data = marks.content(file) if size <= self._budget else None
        if data is None:
            return signature
        self._budget -= size
        executable = os.name == "posix" and os.access(file, os.X_OK)
        return f"{'100755' if executable else '100644'} {marks.blob_id(data, self._base)}"
