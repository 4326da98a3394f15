"""Reads the files of a checkpoint's commits, from the repository or the links to its objects."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import lru_cache

from recipes._runtime import process, state
from recipes.checkpoint import links
from recipes.checkpoint.store import Store

TIMEOUT = 3600
# Git works on an index of ours, and must neither write beside the real one nor start a hook.
_SETTINGS = (
    *("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "index.sparse=false"),
    *("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}"),
)


class Commits:
    """`missing` collects the repositories whose commit is nowhere to be found."""

    def __init__(self, store: Store, scratch: str) -> None:
        self._store = store
        self._scratch = scratch
        self.missing: set[str] = set()
        self._files = lru_cache(maxsize=4)(self._list)

    def files(self, heads: Mapping[str, str]) -> dict[str, str]:
        """Each committed path from the top, with its entry: "git MODE ID"."""
        return self._files(tuple(sorted(heads.items())))

    def check_out(self, repository: str, commit: str, paths: list[str]) -> str:
        """Write committed paths as git would, with its line ends and filters, to a scratch folder.

        Returns the folder that stands for the top. A file that git cannot make is not there.
        """
        top = os.path.join(self._scratch, state.key(repository, commit))
        os.makedirs(tree := os.path.join(top, repository), exist_ok=True)
        names = b"".join(os.fsencode(path[len(repository) :]) + b"\0" for path in paths)
        if self._git(repository, commit, tree, "read-tree", commit) is not None:
            self._git(repository, commit, tree, "checkout-index", "-fz", "--stdin", stdin=names)
        return top

    def _list(self, heads: tuple[tuple[str, str], ...]) -> dict[str, str]:
        found = {}
        for repository, commit in heads:
            query = ("ls-tree", "-rz", "--full-tree", commit)
            listed = self._git(repository, commit, self._scratch, *query) if commit else ""
            if listed is None:
                self.missing.add(repository)
            for line in (listed or "").split("\0")[:-1]:
                about, _, path = line.partition("\t")
                mode, kind, name = about.split()
                if kind == "blob":
                    found[repository + path] = f"git {mode} {name}"
        return found

    def _git(
        self, repository: str, commit: str, tree: str, *arguments: str, stdin: bytes = b""
    ) -> str | None:
        """Asks the repository first, for the sake of its settings, and then an empty stand-in."""
        env = {
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": _quoted(links.folder_for(self._store, repository)),
            "GIT_INDEX_FILE": os.path.join(self._scratch, "index"),
            "GIT_WORK_TREE": tree,
        }
        stand_in = os.path.join(self._scratch, f"empty-{len(commit)}.git")
        for git_dir in (os.path.join(self._store.top, repository, ".git"), stand_in):
            if git_dir == stand_in and not os.path.isdir(stand_in):
                algorithm = ["--object-format=sha256"] * (len(commit) > 40)
                process.git(self._scratch, "init", "--bare", "--template=", *algorithm, stand_in)
            command = ["git", *_SETTINGS, *arguments]
            done = process.run(command, tree, TIMEOUT, stdin=stdin, env={**env, "GIT_DIR": git_dir})
            if done.status == 0:
                return os.fsdecode(done.stdout)
        return None


def _quoted(folder: str) -> str:
    """Git would split a bare path at a colon."""
    return '"' + folder.replace("\\", "\\\\").replace('"', '\\"') + '"'
