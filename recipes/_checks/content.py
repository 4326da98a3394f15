"""What the project's files hold, named so that staging or committing them changes nothing."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable

from recipes import _turn
from recipes._runtime import Event, Options, process, state
from recipes._turn import marks, snapshot

MAX_READ_BYTES = 100_000_000


class Content:
    """How the project differs from one commit, which stays the same for a conversation.

    That names the content as well as a list of all files would, at a cost that follows the work
    done and not the repository's size. `files` maps each differing path, from the project's top,
    to its mode and git's id for its content, or to `marks.MISSING`.
    """

    def __init__(self, event: Event, tree: Options | None = None) -> None:
        self._top = _turn.top(event)
        self._budget = MAX_READ_BYTES
        tree = tree or snapshot.take(self._top, event.project)
        self._base = "" if tree["head"] is None else self._base_for(event.session, tree["head"])
        original, files = self._staged() if self._base else ({}, {})
        unstaged = {*snapshot.uncommitted(tree)} - {*tree["staged"]} | {*tree["untracked"]}
        files.update((path, self._read(path)) for path in sorted(unstaged))
        files.update((path, f"160000 {sub['head']}") for path, sub in tree["submodules"].items())
        prefix = snapshot.prefix(self._top, event.project)
        self.untracked = set(snapshot.within(self._top, event.project, tree["untracked"]))
        self.files = {
            path[len(prefix) :]: name
            for path, name in sorted(files.items())
            if path.startswith(prefix) and name != original.get(path)
        }

    def digest(self, selected: Callable[[str], bool] = bool) -> str:
        listing = [f"{name} {path}" for path, name in self.files.items() if selected(path)]
        return hashlib.sha256(os.fsencode("\0".join([self._base, *listing]))).hexdigest()[:24]

    def edits_since(self, earlier: Content, sources: list[str]) -> list[str]:
        """What differs, but for untracked files outside `sources`: a check may write a report."""
        differing = {path for path, _ in self.files.items() ^ earlier.files.items()}
        return sorted(differing - ((self.untracked | earlier.untracked) - set(sources)))

    def _base_for(self, session: str, head: str) -> str:
        file = state.path(session, f"base-{state.key(self._top)}")
        base = state.read(file)
        if not (isinstance(base, str) and base.isalnum()):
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
        if not 0 <= size <= min(self._budget, marks.MAX_FILE_BYTES):
            return signature
        self._budget -= size
        try:
            with open(file, "rb") as source:
                data = source.read()
        except OSError:
            return signature
        blob = hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False)
        executable = os.name == "posix" and os.access(file, os.X_OK)
        return f"{'100755' if executable else '100644'} {blob.hexdigest()}"
