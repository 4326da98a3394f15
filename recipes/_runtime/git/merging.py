"""Finds the files that no tool may rewrite while a merge, rebase or cherry-pick is unfinished."""

from __future__ import annotations

import os

from recipes._runtime import git, worktree
from recipes._runtime.text import bytes_or_empty, has_conflict_markers

MAX_READ_BYTES = 2_000_000
# Git keeps one of these while it waits for the user. A reftable hides CHERRY_PICK_HEAD.
_IN_PROGRESS = (
    "MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG", "rebase-merge", "rebase-apply", "sequencer",
)  # fmt: skip
# The commits that an operation of several steps started from.
_STARTS = (
    "rebase-merge/onto", "rebase-merge/orig-head", "rebase-apply/onto", "rebase-apply/orig-head",
    "sequencer/head",
)  # fmt: skip


def among(files: list[str]) -> set[str]:
    """Return the absolute paths that are unmerged, or that an unfinished operation brought in."""
    by_tree: dict[str, dict[str, str]] = {}
    for file in files:
        real = os.path.realpath(file)
        if top := worktree.top(os.path.dirname(real)):
            by_tree.setdefault(top, {})[file] = os.path.relpath(real, top).replace(os.sep, "/")
    found: set[str] = set()
    for top, paths in by_tree.items():
        incoming = _incoming(top, list(paths))
        found.update(file for file, path in paths.items() if path in incoming)
    return found


def _incoming(top: str, files: list[str]) -> set[str]:
    folder = worktree.git_dir(top)
    if any(os.path.exists(os.path.join(folder, name)) for name in _IN_PROGRESS):
        starts = {worktree.first_line(os.path.join(folder, name)) for name in _STARTS}
        # What comes in is staged, with or without a conflict.
        queries = [[commit] for commit in {"HEAD", *starts} if commit.isalnum()]
    elif any(map(shows_conflict, files)):
        # `git stash pop` and `git apply --3way` leave conflicts and no other trace.
        queries = [["--diff-filter=U", "HEAD"]]
    else:
        return set()
    diff = ("diff-index", "--cached", "--name-only", "-z")
    return {name for query in queries for name in git.names(top, *diff, *query, "--") or []}


def shows_conflict(file: str) -> bool:
    return has_conflict_markers(bytes_or_empty(file, MAX_READ_BYTES))
