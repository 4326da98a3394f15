"""Asks what a destructive command would lose. Each answer is None if git cannot say."""

from __future__ import annotations

import os

from recipes._runtime import git, worktree
from recipes._runtime.git import history

SECONDS = 3


def checkout_removes(top: str, paths: list[str], commit: str) -> bool | None:
    """Whether checking out a commit takes away one of the paths."""
    diff = ("diff-tree", "-r", "--name-only", "--no-renames", "--diff-filter=D", "HEAD", commit)
    text = git.output(top, "--literal-pathspecs", *diff, "--", *paths, timeout=SECONDS)
    return None if text is None else bool(text)


def strands_commits(folder: str, branch: str, moved_to: str = "") -> bool | None:
    """Whether deleting or moving a branch leaves commits that no name reaches."""
    if not os.path.isdir(folder):
        return False
    name = history.branch(worktree.top(folder)) if branch == "HEAD" else branch
    others = [f"--exclude={name}", "--branches", "--remotes", "--tags", *filter(None, [moved_to])]
    text = git.output(folder, "rev-list", "-1", branch, "--not", *others, "--", timeout=SECONDS)
    return None if text is None else bool(text)


def cleaned(folder: str, given: list[str]) -> list[str] | None:
    """Return what `git clean` would remove with the arguments that a command has `given` it."""
    clean = ("-c", "core.quotePath=false", "clean", "--dry-run")
    text = git.output(folder, *clean, *given, timeout=SECONDS)
    if text is None:
        return None
    return [line.removeprefix("Would remove ") for line in text.splitlines()]


def has_resolved_conflicts(folder: str, paths: list[str]) -> bool:
    """Whether someone has edited a file that had a conflict, staged or not.

    Taking one side whole does not count, since one command does that again.
    """
    listing = ("ls-files", "-z", "--unmerged", "--resolve-undo", "--", *(paths or [":/"]))
    sides: dict[str, set[str]] = {}
    for entry in git.names(folder, *listing, timeout=SECONDS) or ():
        about, _, path = entry.partition("\t")
        if os.path.isfile(os.path.join(folder, path)):
            sides.setdefault(path, set()).add(about.split()[1])
    if not sides:
        return False
    from recipes._runtime.git.merging import shows_conflict

    # AUTO_MERGE holds the files as git left them, with their markers. `git am` writes none.
    as_left = git.output(folder, "ls-tree", "-r", "AUTO_MERGE", "--", *sides, timeout=SECONDS)
    blobs = (git.output(folder, "hash-object", "--", *sides, timeout=SECONDS) or "").split()
    for path, blob in zip(sides, blobs):
        is_untouched = blob in as_left if as_left else shows_conflict(os.path.join(folder, path))
        if blob not in sides[path] and not is_untouched:
            return True
    return False


def rebase_has_resolved_commits(folder: str) -> bool:
    """Whether the rebase under way has been continued past a conflict."""
    log = git.output(folder, "reflog", "-500", "--format=%gs", timeout=SECONDS) or ""
    since_start, started, _ = log.partition(" (start): ")
    return bool(started) and " (continue): " in since_start and " (finish): " not in since_start


def stash_branch(folder: str, stash: str) -> str:
    """Return the branch on which a stash was made, or an empty string."""
    name = f"stash@{{{stash}}}" if stash.isdecimal() else stash
    subject = git.output(folder, "log", "-1", "--format=%s", name, "--", timeout=SECONDS) or ""
    # It is "WIP on BRANCH: ..." or "On BRANCH: ...".
    return subject.partition(":")[0].rpartition(" ")[2]
