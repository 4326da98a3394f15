"""Lists the paths that a snapshot covers. It never writes to the repository."""

from __future__ import annotations

import os

from recipes._journal import records
from recipes._journal.records import BY_PRODUCTS, Snapshot
from recipes._paths.generated import is_build_output
from recipes._runtime import state, worktree
from recipes._runtime.git import history, status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from recipes._journal.store import Store

MAX_REPOSITORIES = 30
MAX_IN_FOLDER = 20_000
MAX_IN_IGNORED_FOLDER = 500
# In a larger ignored folder, keep this many top-level files, such as a database beside uploads.
MAX_AT_ITS_TOP = 50
# The client rewrites this file when the user approves a tool, so it is never a call's change.
PERMISSIONS = ".claude/settings.local.json"
# A folder with one of these at its top is an environment or a cache.
_MARKERS = frozenset(("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta"))


class Survey:
    """Fills in a snapshot, all but the versions of its files, and sorts the paths to look at.

    tracked, untracked, ignored: the paths to copy. watched: the paths to know by size and time.
    """

    def __init__(
        self,
        store: Store,
        snapshot: Snapshot,
        project: str,
        protect: list[str],
        statuses: status.Statuses,
    ) -> None:
        """`project` is a folder below the top. `protect` are the guard's patterns from there."""
        self._store = store
        self._snapshot = snapshot
        self._project = project
        self._protect = protect
        self._statuses = statuses
        self.tracked: list[str] = []
        self.untracked: list[str] = []
        self.ignored: list[str] = []
        self.watched: list[str] = []
        if store.is_home:
            self._leave_out("")
            return
        self._add_tree("", is_foreign=False)
        if PERMISSIONS not in self.tracked:
            self.untracked = [path for path in self.untracked if path != PERMISSIONS]
            self.ignored.append(PERMISSIONS)
            snapshot.ignored.add(PERMISSIONS)
        snapshot.uncommitted = [*snapshot.committed, *self.untracked]

    def _add_tree(self, folder: str, *, is_foreign: bool) -> None:
        """A foreign repository was found inside the user's, and may have come from anywhere."""
        root, snapshot = self._absolute(folder), self._snapshot
        in_git = os.path.exists(os.path.join(root, ".git"))
        if not in_git or (is_foreign and status.may_run_programs(root)):
            self._add_untracked(self._entries(folder))
            return
        # These come first, because `git status` may still be running in the background.
        submodules, hidden = self._index(root)
        tips = {} if folder else self._tips()
        found = self._statuses.take(root)
        if found is None:
            self._add_untracked(self._entries(folder))
            return
        snapshot.heads[folder] = found.head
        snapshot.ignored.update(folder + path for path in found.ignored)
        self.tracked += [folder + path for path in [*found.modified, *hidden]]
        snapshot.hidden.update(folder + path for path in hidden)
        untracked = [folder + path for path in found.untracked]
        for path, modified in found.modified.items():
            snapshot.committed[folder + path] = records.committed(modified.committed)
            if modified.only_staged:
                snapshot.only_staged[folder + path] = records.committed(modified.only_staged)
            # Git does not mention a folder that has taken a tracked file's place.
            if _is_folder(os.path.join(root, path)) and f"{folder}{path}/" not in untracked:
                untracked.append(f"{folder}{path}/")
        if not folder:
            snapshot.branch = found.branch
            snapshot.tips = tips
            untracked += self._unignore_project()
        self._add_untracked(untracked)
        for path in found.ignored:
            self._add_ignored(folder + path)
        for path in submodules:
            inner = os.path.join(root, path)
            if _is_folder(inner) and os.path.exists(os.path.join(inner, ".git")):
                self._add_tree(f"{folder}{path}/", is_foreign=is_foreign)

    def _unignore_project(self) -> list[str]:
        """A repository of dotfiles may ignore everything around the project."""
        if not self._snapshot.is_ignored(self._project):
            return []
        self._snapshot.ignored -= {self._project, *records.folders_of(self._project)}
        return [self._project]

    def _add_untracked(self, entries: list[str]) -> None:
        for path in entries:
            if _name(path) in BY_PRODUCTS:
                continue
            if not path.endswith("/"):
                self.untracked.append(path)
                continue
            # Each folder has its own limit, so that data cannot crowd out the source.
            is_full = len(self.untracked) > 2 * MAX_IN_FOLDER
            limit = MAX_IN_IGNORED_FOLDER if is_full else MAX_IN_FOLDER
            files, is_whole = self._walk(path, limit)
            self.untracked += files
            if not is_whole:
                self._leave_out(path, f"more than {limit:,} files in one folder")

    def _add_ignored(self, path: str) -> None:
        if _name(path) in BY_PRODUCTS:
            return
        if not path.endswith("/"):
            (self.watched if is_build_output(path) else self.ignored).append(path)
            return
        if path not in self._snapshot.ignored:
            self._leave_out(path)
        elif is_build_output(path) or os.path.exists(self._absolute(path + "CMakeCache.txt")):
            self._leave_out(path)
            if self._is_protected(path):
                self.watched += self._walk(path, MAX_IN_FOLDER)[0]
        else:
            self._add_ignored_folder(path)

    def _add_ignored_folder(self, folder: str) -> None:
        files, is_whole = self._walk(folder, MAX_IN_IGNORED_FOLDER)
        if not is_whole:
            self._leave_out(folder, f"ignored, and more than {MAX_IN_IGNORED_FOLDER} files")
            files = [file for file in files if "/" not in file[len(folder) :]]
            if len(files) > MAX_AT_ITS_TOP:
                files = []
            if self._is_protected(folder):
                self.watched += self._walk(folder, MAX_IN_FOLDER)[0]
        for file in files:
            (self.watched if is_build_output(file[len(folder) :]) else self.ignored).append(file)

    def _add_repository(self, folder: str) -> None:
        snapshot = self._snapshot
        if "" in snapshot.heads:
            snapshot.ignored.add(folder)
        if worktree.is_linked(self._absolute(folder)):
            # A linked worktree has a store of its own.
            self._leave_out(folder)
        elif len(snapshot.heads) >= MAX_REPOSITORIES:
            self._leave_out(folder, f"more than {MAX_REPOSITORIES} repositories")
        elif folder not in snapshot.heads:
            self._add_tree(folder, is_foreign=True)

    def _walk(self, start: str, limit: int) -> tuple[list[str], bool]:
        """Return the files under a folder, shallow ones first, and whether that is all of them."""
        folders = [start]
        files: list[str] = []
        for folder in folders:
            entries = self._entries(folder, limit)
            names = set(map(_name, entries))
            if ".git" in names:
                self._add_repository(folder)
                continue
            if names & _MARKERS:
                self._leave_out(folder)
                continue
            for path in entries:
                if len(folders) + len(files) > limit:
                    return files, False
                # Git names what it ignores inside an untracked folder, and that is added later.
                if _name(path) not in BY_PRODUCTS and path not in self._snapshot.ignored:
                    (folders if path.endswith("/") else files).append(path)
        return files, True

    def _entries(self, folder: str, limit: int = 2 * MAX_IN_FOLDER) -> list[str]:
        found: list[str] = []
        try:
            with os.scandir(self._absolute(folder)) as entries:
                for entry in entries:
                    is_folder = entry.is_dir(follow_symlinks=False)
                    found.append(folder + entry.name + ("/" if is_folder else ""))
                    if len(found) > limit:
                        self._snapshot.files[folder] = records.TOO_MANY
                        break
        except OSError:
            self._leave_out(folder)
        return found

    def _is_protected(self, folder: str) -> bool:
        """The guard cannot see what a script writes, so its protected files are always watched."""
        if not self._protect or not folder.startswith(self._project):
            return False
        from recipes._runtime import patterns

        inner = folder[len(self._project) :]
        is_named = any(pattern.lstrip("/").startswith(inner) for pattern in self._protect)
        return is_named or patterns.matches(self._protect, inner)

    def _index(self, root: str) -> tuple[list[str], list[str]]:
        files = [
            os.path.join(worktree.git_dir(root), "index"),
            os.path.join(worktree.common_dir(root), "info", "attributes"),
            os.path.join(worktree.common_dir(root), "config"),
            os.path.join(root, ".gitattributes"),
        ]
        ask = status.submodules_and_hidden_files
        submodules, hidden = self._remembered("index", root, files, ask)
        return submodules, hidden

    def _tips(self) -> dict[str, str]:
        top = self._store.top
        return dict(self._remembered("tips", top, history.files_behind_tips(top), history.tips))

    def _remembered(self, name: str, root: str, files: list[str], ask: Callable[[str], Any]) -> Any:
        """Ask git again only when one of `files` has changed, so most events start git once."""
        file = self._store.path(f"{name}-{state.key(root)}")
        signatures = [records.signature(path) for path in files]
        known, answer = state.read(file) or (None, None)
        if known != signatures:
            answer = ask(root)
            state.write(file, [signatures, answer])
        return answer

    def _leave_out(self, folder: str, reason: str = "") -> None:
        self._snapshot.files[folder] = records.TOO_MANY if reason else records.LEFT_OUT
        if reason:
            self._snapshot.left_out[folder] = reason

    def _absolute(self, path: str) -> str:
        return os.path.join(self._store.top, path.rstrip("/")) if path else self._store.top


def _name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)
