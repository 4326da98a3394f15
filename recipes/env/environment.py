"""A folder's environment, as its sources build it up."""

from __future__ import annotations

import os

from recipes._runtime import worktree


class Environment:
    """changes: the variables that differ from the hook's own. None unsets one.
    watched: the files whose change calls for loading it again.
    """

    def __init__(self, folder: str, project: str, timeout: float) -> None:
        self.folder = folder
        self.timeout = timeout
        self.changes: dict[str, str | None] = {}
        self.watched: set[str] = set()
        self._top = worktree.top(folder) or project

    def update(self, variables: dict[str, str | None]) -> None:
        for name, value in variables.items():
            # No shell can set any other name, and it would be read as code.
            if name.isascii() and name.isidentifier():
                self.changes[name] = value

    def put_on_path(self, folder: str) -> None:
        path = self.changes.get("PATH") or os.environ.get("PATH", os.defpath)
        if ":" not in folder and folder not in path.split(":"):
            self.changes["PATH"] = f"{folder}:{path}"

    def folders_in_project(self) -> list[str]:
        """The folder and those above it within its project, nearest first."""
        chain = worktree.parents(self.folder)
        return chain[: chain.index(self._top) + 1] if self._top in chain else chain[:1]

    def nearest(self, *names: str) -> str:
        """The first of these files in the folder or any above it, or an empty string."""
        paths = (
            os.path.join(above, name) for above in worktree.parents(self.folder) for name in names
        )
        return next((path for path in paths if os.path.isfile(path)), "")
