"""Asks git what would be lost. Loaded only once a command looks destructive."""

from __future__ import annotations

import os

from recipes._paths.generated import is_generated
from recipes._runtime import process, worktree

GIT_SECONDS = 3
# A repository's own file monitor is a program, and judging a call must start none.
_NO_MONITOR = ("-c", "core.fsmonitor=false")
_IN_ENGLISH = {"LC_ALL": "C"}


def files_at_stake(tree: str, paths: list[str]) -> dict[str, str] | None:
    """Each file under the paths that git does not ignore: `tracked`, `changed` or `untracked`."""
    listing = ("ls-files", "-z", "-t", "--cached", "--modified", "--others", "--exclude-standard")
    text = _git(tree, "--literal-pathspecs", *listing, "--", *paths)
    if text is None:
        return None
    states = {"C": "changed", "?": "untracked"}
    return {line[2:]: states.get(line[0], "tracked") for line in text.split("\0") if line}


def has_changes(folder: str, paths: list[str], staged_too: bool) -> bool:
    """Whether tracked files have edits. Bringing back a deleted file loses nothing."""
    if not os.path.isdir(folder):
        return False
    text = _git(folder, "status", "--porcelain", "--untracked-files=no", "--", *paths)
    if text is None:
        return True
    return any(line[1] in "MT" or (staged_too and line[0] in "MAR") for line in text.splitlines())


def has_work(tree: str) -> bool:
    """Whether a working tree has edits, or untracked files that no build made."""
    text = _git(tree, "status", "--porcelain", "--untracked-files=normal")
    lines = (text or "").splitlines()
    return text is None or any("D" not in one[:2] and not is_generated(one[3:]) for one in lines)


def removes(tree: str, paths: list[str], commit: str) -> bool | None:
    """Whether checking out a commit takes away one of the paths. None if git cannot say."""
    compared = ("--name-only", "--no-renames", "--diff-filter=D", "HEAD", commit)
    text = _git(tree, "--literal-pathspecs", "diff-tree", "-r", *compared, "--", *paths)
    return None if text is None else bool(text)


def refusal(tree: str) -> str:
    """Why git will not work in a repository, such as that another user owns it, or nothing."""
    done = process.run(["git", "rev-parse", "--git-dir"], tree, GIT_SECONDS, env=_IN_ENGLISH)
    return "" if done.status == 0 else os.fsdecode(done.stderr).partition("\n")[0] or "no answer"


def strands(folder: str, branch: str, moved_to: str = "") -> bool | None:
    """Whether losing or moving a branch leaves commits with no name. None if git cannot say."""
    if not os.path.isdir(folder):
        return False
    name = worktree.branch(worktree.top(folder)) if branch == "HEAD" else branch
    others = [f"--exclude={name}", "--branches", "--remotes", "--tags", *filter(None, [moved_to])]
    text = _git(folder, "rev-list", "--max-count=1", branch, "--not", *others, "--")
    return None if text is None else bool(text)


def would_clean(folder: str, flags: list[str], paths: list[str]) -> list[str] | None:
    arguments = ["-c", "core.quotePath=false", "clean", "--dry-run", *flags, "--", *paths]
    done = process.run(["git", *_NO_MONITOR, *arguments], folder, GIT_SECONDS, env=_IN_ENGLISH)
    lines = os.fsdecode(done.stdout).splitlines()
    return [line.removeprefix("Would remove ") for line in lines] if done.status == 0 else None


def _git(folder: str, *arguments: str) -> str | None:
    return process.git(folder, *_NO_MONITOR, *arguments, timeout=GIT_SECONDS)
