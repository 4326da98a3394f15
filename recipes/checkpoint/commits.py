"""Reads the files of a checkpoint's commits, from the repository or the links to its objects."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial

from recipes._runtime import process, state
from recipes.checkpoint import links
from recipes.checkpoint.store import Store

TIMEOUT = 3600
_NO_FILTER = ("unspecified", "unset")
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
        git = partial(self._git, repository, commit, tree)
        names = [path[len(repository) :] for path in paths]
        if git("read-tree", commit) is None:
            return top
        words = (git("check-attr", "--cached", "-z", "--stdin", "filter", stdin=names) or "").split(
            "\0"
        )
        filtered = {name for name, value in zip(words[::3], words[2::3]) if value not in _NO_FILTER}
        checkout = ("checkout-index", "-f", "-z", "--stdin")
        git(*checkout, stdin=[name for name in names if name not in filtered])
        # A filter such as LFS needs the repository itself, and git stops where one fails.
        if filtered:
            git(*checkout, stdin=filtered, stand_in=False)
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
        self,
        repository: str,
        commit: str,
        tree: str,
        *arguments: str,
        stdin: Iterable[str] = (),
        stand_in: bool = True,
    ) -> str | None:
        """Asks the repository first, for the sake of its settings, and then an empty stand-in."""
        command = ["git", *_SETTINGS, *arguments]
        names = b"".join(os.fsencode(name) + b"\0" for name in stdin)
        env = {
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": _quoted(links.folder_for(self._store, repository)),
            "GIT_DIR": os.path.join(self._store.top, repository, ".git"),
            "GIT_INDEX_FILE": os.path.join(self._scratch, "index"),
            "GIT_WORK_TREE": tree,
        }
        done = process.run(command, tree, TIMEOUT, stdin=names, env=env)
        if done.status != 0 and stand_in:
            env["GIT_DIR"] = os.path.join(self._scratch, f"empty-{len(commit)}.git")
            if not os.path.isdir(env["GIT_DIR"]):
                process.git(tree, *init_like(commit), "--bare", "--template=", env["GIT_DIR"])
            done = process.run(command, tree, TIMEOUT, stdin=names, env=env)
        return os.fsdecode(done.stdout) if done.status == 0 else None


def init_like(commit: str) -> list[str]:
    """The arguments for a new repository that can hold the commit."""
    return ["init", "-q", *["--object-format=sha256"] * (len(commit) > 40)]


def _quoted(folder: str) -> str:
    """Git would split a bare path at a colon."""
    return '"' + folder.replace("\\", "\\\\").replace('"', '\\"') + '"'
