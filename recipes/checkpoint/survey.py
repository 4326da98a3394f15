"""Sorts a tree's listing into what a checkpoint should copy and what it leaves out."""

from __future__ import annotations

import os

from recipes import _paths
from recipes._paths.generated import is_generated
from recipes._runtime import state, worktree
from recipes._turn import listing
from recipes._turn.listing import Listing

MAX_REPOSITORIES = 30
MAX_IN_IGNORED_FOLDER = 500
# Of a larger one, the files at its top are kept if they are this few: a database beside uploads.
MAX_AT_ITS_TOP = 50
# The agent's permissions. `_turn` overlooks this file, because the agent rewrites it as it works.
PERMISSIONS = ".claude/settings.local.json"
# Ignored folders that a package manager or a build fills: by name, or by a file at their top.
_INSTALLED = ("vendor", "deps", "bin", "bower_components", ".yarn", ".direnv", "log", "logs")
_MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta", "CMakeCache.txt")
_REBUILT = (".log", ".pid", ".so", ".dylib", ".dll", ".a", ".d", ".map")


class Survey:
    """Paths from the top. `left_out` gives the reason where the user should hear of it."""

    def __init__(self, top: str, found: Listing) -> None:
        self.top = top
        self.heads: dict[str, str] = {}
        self.tracked: list[str] = []
        self.untracked: list[str] = []
        self.ignored: list[str] = []
        self.left_out: dict[str, str] = {}
        # The state folder may lie inside the project.
        self._state = os.path.join(os.path.realpath(state.root()), "")
        self._add("", found)
        if PERMISSIONS not in self.tracked:
            self.ignored.append(PERMISSIONS)

    def by_priority(self) -> list[str]:
        """The paths to copy. Where a limit is reached, the last ones are left out."""
        secrets = [path for path in self.ignored if _paths.is_secret(path)]
        others = sorted(self.untracked + self.ignored, key=lambda path: (path.count("/"), path))
        inner = self._state.removeprefix(os.path.join(self.top, "")).replace(os.sep, "/")
        paths = dict.fromkeys(self.tracked + secrets + others)
        return [path for path in paths if not path.startswith(inner)]

    def _add(self, folder: str, found: Listing) -> None:
        if found["head"] is None and not folder and self._holds_repositories(found["untracked"]):
            found = {**found, "nested": []}
            found["untracked"], found["partial"] = listing.walk(self.top, nested=found["nested"])
        if found["partial"]:
            self.left_out[folder] = f"more than {listing.MAX_WALKED:,} files in one folder"
        untracked = [folder + path for path in found["untracked"]]
        if found["head"] is None:
            # Outside git, only names tell build output from work.
            untracked = self._without_generated(untracked, len(folder))
        else:
            self.heads[folder] = found["head"]
        self.tracked += [folder + path for path in found["tracked"]]
        self.untracked += untracked
        nested = [folder + path for path in found["nested"]]
        for path in self._without_generated([folder + path for path in found["ignored"]], 0):
            self._add_ignored(path, nested)
        for path, inner in found["submodules"].items():
            self._add(f"{folder}{path}/", inner)
        for path in nested:
            self._add_repository(path)

    def _holds_repositories(self, files: list[str]) -> bool:
        """A folder of several clones is a common place to start an agent."""
        folders = {os.path.dirname(path) for path in files if 0 < path.count("/") <= 2}
        return any(os.path.exists(os.path.join(self.top, one, ".git")) for one in folders)

    def _add_ignored(self, path: str, nested: list[str]) -> None:
        files = [path]
        if path.endswith("/"):
            marked = any(os.path.exists(os.path.join(self.top, path, name)) for name in _MARKERS)
            if marked or os.path.basename(path[:-1]) in _INSTALLED:
                self.left_out[path] = ""
                return
            inside: list[str] = []
            files, partial = listing.walk(
                self.top, path, nested=inside, limit=MAX_IN_IGNORED_FOLDER
            )
            if partial:
                self.left_out[path] = f"ignored, and more than {MAX_IN_IGNORED_FOLDER} files"
                at_top = [file for file in files if "/" not in file[len(path) :]]
                files = at_top if len(at_top) <= MAX_AT_ITS_TOP else []
            else:
                nested += inside
            files = self._without_generated(files, len(path))
        self.left_out.update((file, "") for file in files if file.endswith(_REBUILT))
        self.ignored += [file for file in files if not file.endswith(_REBUILT)]

    def _add_repository(self, path: str) -> None:
        folder = os.path.join(self.top, path[:-1])
        if worktree.is_linked(folder):
            # A worktree has a store of its own.
            self.left_out[path] = ""
        elif len(self.heads) >= MAX_REPOSITORIES:
            self.left_out[path] = f"more than {MAX_REPOSITORIES} repositories"
        else:
            self._add(path, listing.take(folder, folder, foreign=True))

    def _without_generated(self, paths: list[str], start: int) -> list[str]:
        """Leaves out build output, judged by the names from position `start` of each path."""
        kept = []
        for path in paths:
            if is_generated(path[start:]):
                end = path.find("/", start)
                while end > 0 and not is_generated(path[start:end]):
                    end = path.find("/", end + 1)
                self.left_out[path[: end + 1] if end > 0 else path] = ""
            else:
                kept.append(path)
        return kept
