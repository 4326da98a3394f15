"""Where a working tree is, read from the disk: starting git would cost more than a hook may."""

from __future__ import annotations

import os


def parents(folder: str) -> list[str]:
    """The folder and each one above it, nearest first."""
    chain = [os.path.normpath(folder)]
    while (above := os.path.dirname(chain[-1])) not in (chain[-1], ""):
        chain.append(above)
    return chain


def top(folder: str) -> str:
    """The top of the git working tree around the folder, or an empty string."""
    for candidate in parents(folder):
        if os.path.exists(os.path.join(candidate, ".git")):
            return candidate
    return ""


def git_dir(tree: str) -> str:
    """The git directory of a working tree; a linked worktree has its own."""
    dot_git = os.path.join(tree, ".git")
    target = _pointer(dot_git).removeprefix("gitdir: ")
    return os.path.normpath(os.path.join(tree, target)) if target else dot_git


def common_dir(tree: str) -> str:
    """The git directory that all worktrees of a repository share."""
    own = git_dir(tree)
    return os.path.realpath(os.path.join(own, _pointer(os.path.join(own, "commondir"))))


def branch(tree: str) -> str:
    """The branch that is checked out, or an empty string."""
    kind, _, name = _pointer(os.path.join(git_dir(tree), "HEAD")).partition("refs/heads/")
    return name if kind == "ref: " else ""


def project(cwd: str, started_in: str) -> str:
    """The project that Claude was started in, followed into a worktree of the same repository."""
    first_tree = top(started_in)
    if not first_tree:
        return os.path.normpath(started_in)
    anchor = next(
        folder
        for folder in parents(started_in)
        if folder == first_tree or os.path.exists(os.path.join(folder, ".claude", "hookgen.json"))
    )
    tree = first_tree if cwd == started_in else top(cwd)
    if tree in ("", first_tree) or common_dir(tree) != common_dir(first_tree):
        return anchor
    return os.path.normpath(os.path.join(tree, os.path.relpath(anchor, first_tree)))


def _pointer(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline().rstrip(b"\r\n"))
    except OSError:
        return ""
