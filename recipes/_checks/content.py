"""What the project's files hold, named so that staging or committing them changes nothing."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable

from recipes._runtime import Options, process
from recipes._turn import marks, snapshot

MAX_READ_BYTES = 100_000_000


class Content:
    """`files` maps each path from the project's top to its mode and git's id for its content."""

    def __init__(self, top: str, project: str, tree: Options | None = None) -> None:
        tree = tree or snapshot.take(top, project)
        self._top = top
        self._prefix = snapshot.prefix(top, project)
        self._budget = MAX_READ_BYTES
        self.untracked = set(snapshot.within(top, project, tree["untracked"]))
        files = self._indexed() if tree["head"] is not None else {}
        files.update((path, self._read(path)) for path in snapshot.uncommitted(tree))
        files.update((path, f"160000 {sub['head']}") for path, sub in tree["submodules"].items())
        self.files = {
            path[len(self._prefix) :]: name
            for path, name in sorted(files.items())
            if name and path.startswith(self._prefix)
        }

    def digest(self, selected: Callable[[str], bool] = bool) -> str:
        listing = "\0".join(f"{name} {path}" for path, name in self.files.items() if selected(path))
        return hashlib.sha256(os.fsencode(listing)).hexdigest()[:24]

    def edits_since(self, earlier: Content, sources: list[str]) -> list[str]:
        """What differs, but for untracked files outside `sources`: a check may write a report."""
        differing = {path for path, _ in self.files.items() ^ earlier.files.items()}
        return sorted(differing - ((self.untracked | earlier.untracked) - set(sources)))

    def _indexed(self) -> dict[str, str]:
        listed = process.git(self._top, "ls-files", "--stage", "-z", timeout=30)
        if listed is None:
            # Content that cannot be named must not match anything that has passed.
            return {self._prefix + ".git": os.urandom(8).hex()}
        entries = (entry.partition("\t") for entry in listed.split("\0") if entry)
        return {path: fields.rpartition(" ")[0] for fields, _, path in entries}

    def _read(self, path: str) -> str:
        file = os.path.join(self._top, path)
        signature, size = marks.status(file)
        if not 0 <= size <= min(self._budget, marks.MAX_FILE_BYTES):
            return "" if signature == "missing" else signature
        self._budget -= size
        try:
            with open(file, "rb") as source:
                data = source.read()
        except OSError:
            return signature
        blob = hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False)
        executable = os.name == "posix" and os.access(file, os.X_OK)
        return f"{'100755' if executable else '100644'} {blob.hexdigest()}"
