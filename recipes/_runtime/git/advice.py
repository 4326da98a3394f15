"""Command lines that hookgen prints for the user to run. It never runs them itself."""

from __future__ import annotations

import os
import shlex

from recipes._runtime import git, worktree
from recipes._runtime.git import objects
from recipes._runtime.text import printable


class Advice:
    """Commands for one repository, which may have lost objects that only `database.spare` has.

    Each method returns one line for a POSIX shell, or "" if the object that it needs is lost.
    """

    def __init__(self, database: objects.ObjectDatabase) -> None:
        self._database = database
        self._top = os.path.normpath(database.top)

    def create_branch(self, name: str, commit: str) -> str:
        return self._line(commit, self._git("branch", name, commit))

    def store_stash(self, commit: str) -> str:
        return self._line(commit, self._git("stash", "store", "-m", "Recovered", commit))

    def write_blob(self, blob: str, file: str) -> str:
        return self._line(blob, f"{self._git('cat-file', 'blob', blob)} > {shlex.quote(file)}")

    def recreate(self, branch: str, commit: str) -> str:
        """Make a deleted repository again, with HEAD at `commit`."""
        choose_branch = [self._point_head_at(branch)] if branch else []
        return self._line(commit, *choose_branch, self._git("reset", "-q", commit))

    def switch_to(self, branch: str, commit: str) -> str:
        """Switch HEAD and the index to a branch, and leave the files as they are."""
        return self._line(commit, self._point_head_at(branch), self._git("reset", "-q"))

    def move_head(self, present: str, commit: str, *, detach: bool) -> str:
        """Move HEAD and the index to `commit`. Git refuses if HEAD is no longer at `present`."""
        flags = ["--no-deref"] if detach else []
        move = self._git("update-ref", *flags, "HEAD", commit, present)
        return self._line(commit, move, self._git("reset", "-q"))

    def _point_head_at(self, branch: str) -> str:
        return self._git("symbolic-ref", "HEAD", f"refs/heads/{branch}")

    def _git(self, *arguments: str) -> str:
        return shlex.join(["git", "-C", self._top, *arguments])

    def _line(self, needed: str, *commands: str) -> str:
        """Join `commands`. If git lacks the object `needed`, first copy the objects back."""
        if not self._database.has(needed):
            return ""
        git_folder, setup = worktree.common_dir(self._top), []
        if not os.path.isdir(git_folder):
            git_folder = os.path.join(self._top, ".git")
            # A submodule's `.git` is a file that names a folder in the top repository's.
            if os.path.isfile(git_folder):
                setup.append(shlex.join(["rm", git_folder]))
            setup.append(self._git(*objects.init_like(needed)))
        if setup or git.output(self._top, "--git-dir=.git", "cat-file", "-e", needed) is None:
            source = os.path.join(self._database.spare, ".")
            target = os.path.join(git_folder, "objects")
            # `cp` complains of each object that is still linked, and copies the others.
            setup.append(f"({shlex.join(['cp', '-Rf', source, target])} 2>/dev/null || true)")
        return printable(" && ".join([*setup, *commands]))
