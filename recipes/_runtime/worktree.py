"""How git lays out a working tree. Read from the disk, because starting git is slow for a hook."""

from __future__ import annotations

import os

# File times come from a clock that lags the system's by up to this many seconds.
CLOCK_TICK = 0.02


def parents(folder: str) -> list[str]:
    """The folder and each one above it, nearest first."""
    chain = [os.path.normpath(folder)]
    while (above := os.path.dirname(chain[-1])) not in (chain[-1], ""):
        chain.append(above)
    return chain


def is_home(folder: str) -> bool:
    """Whether the folder is the user's home, or one above it."""
    return os.path.realpath(folder) in parents(os.path.realpath(os.path.expanduser("~")))


def top(folder: str) -> str:
    """The top of the git working tree around the folder, or an empty string."""
    for candidate in parents(folder):
        if _has_repository(candidate):
            return candidate
    return ""


def _has_repository(folder: str) -> bool:
    """Like git, skip an empty `.git` folder. A sandbox can leave one behind, even in /tmp."""
    dot_git = os.path.join(folder, ".git")
    try:
        return bool(os.listdir(dot_git))
    except OSError:
        return os.path.exists(dot_git)


def git_dir(tree: str) -> str:
    """The git directory of a working tree; a linked worktree has its own."""
    dot_git = os.path.join(tree, ".git")
    target = first_line(dot_git).removeprefix("gitdir: ")
    return os.path.normpath(os.path.join(tree, target)) if target else dot_git


def common_dir(tree: str) -> str:
    """The git directory that all worktrees of a repository share."""
    folder = git_dir(tree)
    return os.path.realpath(os.path.join(folder, first_line(os.path.join(folder, "commondir"))))


def is_linked(tree: str) -> bool:
    """Whether `git worktree add` made this tree. A submodule's tree is not a linked one."""
    return os.path.exists(os.path.join(git_dir(tree), "commondir"))


def main_tree(tree: str) -> str:
    """A linked worktree's main working tree. Otherwise, and for a bare repository, `tree`."""
    if not is_linked(tree):
        return tree
    above, name = os.path.split(common_dir(tree))
    return above if name == ".git" else tree


def linked_trees(tree: str) -> dict[str, str]:
    """Return a repository's linked worktrees, each with the file in which git records it.

    Git writes that file when it makes or moves the worktree.
    """
    records = os.path.join(common_dir(tree), "worktrees")
    found = {}
    for name in os.listdir(records) if tree and os.path.isdir(records) else ():
        record = os.path.join(records, name, "gitdir")
        pointer = os.path.join(records, name, first_line(record))
        if os.path.isfile(pointer):
            found[os.path.dirname(os.path.realpath(pointer))] = record
    return found


def same_in(tree: str, path: str) -> str:
    """Return the path in `tree` that matches one in another of its worktrees, or ""."""
    real = os.path.realpath(path)
    other = top(real)
    if other in ("", os.path.realpath(tree)) or common_dir(other) != common_dir(tree):
        return ""
    return os.path.normpath(os.path.join(tree, os.path.relpath(real, other)))


def has_reftable(tree: str) -> bool:
    """Whether refs and their logs are in a binary table, which only git can read."""
    return os.path.isdir(os.path.join(git_dir(tree), "reftable"))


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


def first_line(path: str) -> str:
    """The path or id that one of git's small files holds, or an empty string."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline().rstrip(b"\r\n"))
    except OSError:
        return ""
