"""Gives a copy of a worktree a repository of its own."""

from __future__ import annotations

import contextlib
import os
import shutil

from recipes._runtime import git, worktree


def without_files(top: str, target: str) -> None:
    """Make `target` a repository with the commits and index of `top`, and no way to push there."""
    options = ("--quiet", "--shared", "--no-checkout", "--template=", "--origin=origin")
    no_push = ("--config", f"remote.origin.pushurl={os.devnull}")
    local = {"GIT_ALLOW_PROTOCOL": "file"}
    if git.run(top, "clone", *options, *no_push, top, target, env=local).status != 0:
        return
    for name in ("index", "info/exclude"):
        folder = worktree.git_dir(top) if name == "index" else worktree.common_dir(top)
        copied = os.path.join(target, ".git", name)
        os.makedirs(os.path.dirname(copied), exist_ok=True)
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(os.path.join(folder, name), copied)


def track(target: str, files: list[str]) -> None:
    """Have the repository that `without_files` made notice edits to these absolute paths."""
    folder = os.path.join(target, ".git")
    own = {"GIT_DIR": folder, "GIT_INDEX_FILE": os.path.join(folder, "index")}
    add = ("--literal-pathspecs", "add", "--intent-to-add", "--pathspec-file-nul")
    git.run(target, *add, "--pathspec-from-file=-", stdin=os.fsencode("\0".join(files)), env=own)
