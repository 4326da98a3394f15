"""Where HEAD has been, which commits were written here, and what branches and stashes hold."""

from __future__ import annotations

import os
import re

from recipes._runtime import git, text, worktree

MAX_STASHES = 50
MAX_MOVES = 1000
STASH = "stash "
# The reflog actions that write a new commit. Any other brings commits that already existed.
_COPYING = ("cherry-pick", "revert")
_AUTHORING = ("commit", "am:", "rebase (continue)", *_COPYING)
# Without this, git would use a repository further up where `.git` is gone.
_HERE = "--git-dir=.git"
_RAW_DIFFS = ("diff-tree", "--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-commit-id")


class _Move:
    def __init__(self, line: str) -> None:
        self.commit, self.email, self.action = line.split("\t", 2)


class OwnPaths:
    """changed: all of them. copied: those that got another commit's text, as by a cherry-pick."""

    def __init__(self, top: str, commits: list[str], copies: list[str]) -> None:
        self.changed = {path for path, _ in written_by(top, commits)}
        self.copied = {path for path, _ in written_by(top, copies)}


def branch(top: str) -> str:
    """Return the branch that is checked out, or an empty string."""
    head = worktree.first_line(os.path.join(worktree.git_dir(top), "HEAD")).removeprefix("ref: ")
    if worktree.has_reftable(top):
        head = (git.output(top, "symbolic-ref", "--quiet", "HEAD") or "").rstrip("\n")
    return head.removeprefix("refs/heads/") if head.startswith("refs/heads/") else ""


def own_paths(top: str, start: str, end: str, since: float) -> OwnPaths | None:
    """Return the paths that were committed or reset here while HEAD went from `start` to `end`.

    A pull, a merge or a switch of branch has none. A merge does count the commits that this
    user wrote after the time `since`, as in another worktree. Returns None if git has no log
    of the moves, and `end` is no ancestor of `start`.
    """
    log = ("log", "-g", f"-{MAX_MOVES}", "--no-show-signature", "--format=%H%x09%ge%x09%gs")
    listed = git.output(top, _HERE, *log, "HEAD", "--") or ""
    moves = [_Move(line) for line in listed.split("\n") if line]
    visited = [move.commit for move in moves]
    if not moves or (start and start not in visited):
        dropped = _dropped(top, start, end)
        return OwnPaths(top, dropped, dropped) if dropped else None
    if start:
        moves = moves[: visited.index(start)]
    written = [move.commit for move in moves if move.action.startswith(_AUTHORING)]
    copied = [move.commit for move in moves if move.action.startswith(_COPYING)]
    merges = [move for move in moves if not move.action.startswith((*_AUTHORING, "pull", "clone"))]
    if merges and all(move.action.startswith("reset") for move in merges):
        copied += _dropped(top, start, merges[-1].commit)
    return OwnPaths(top, written + copied + _written_elsewhere(top, merges, since), copied)


def _dropped(top: str, start: str, end: str) -> list[str]:
    """If `end` is an ancestor of `start`, name the way back to it as `written_by` takes it."""
    is_ancestor = start and end and merge_base(top, end, start) == end
    return [f"{end} {start}"] if is_ancestor else []


def merge_base(top: str, first: str, second: str) -> str:
    return (git.output(top, _HERE, "merge-base", first, second) or "").strip()


def _written_elsewhere(top: str, moves: list[_Move], since: float) -> list[str]:
    if not moves:
        return []
    query = ("rev-list", "--stdin", "--no-merges", f"--max-age={int(since)}", "--format=%H %at %ce")
    listed = git.output(top, *query, stdin=_lines([move.commit for move in moves])) or ""
    emails = {move.email for move in moves}
    commits = []
    for line in listed.split("\n")[1::2]:
        commit, written, email = line.split(" ", 2)
        if email in emails and int(written) >= int(since) and not _is_older(top, commit, since):
            commits.append(commit)
    return commits


def commits_since(top: str, moment: float) -> list[str]:
    """Return the commits made after a time that a branch, a stash or HEAD still reaches."""
    query = ("rev-list", "--ignore-missing", "--all", f"--max-age={int(moment)}", "HEAD")
    commits = (git.output(top, _HERE, *query, *stashes(top), "--") or "").split()
    return [commit for commit in commits if not _is_older(top, commit, moment)]


def _is_older(top: str, commit: str, moment: float) -> bool:
    """Compare the time of the commit's loose file, since its date has only whole seconds."""
    file = os.path.join(worktree.common_dir(top), "objects", commit[:2], commit[2:])
    return os.path.exists(file) and os.path.getmtime(file) < moment - worktree.CLOCK_TICK


def written_by(top: str, commits: list[str]) -> set[tuple[str, str]]:
    """Return each path that the commits change, with its new blob, which is empty if deleted."""
    words = git.names(top, _HERE, *_RAW_DIFFS, stdin=_lines(commits)) if commits else None
    written = set()
    for summary, path in zip((words or [])[::2], (words or [])[1::2]):
        blob = summary.split()[-2]
        written.add((path, blob if blob.strip("0") else ""))
    return written


def stashes(top: str) -> list[str]:
    query = ("rev-list", "-g", f"-{MAX_STASHES}", "refs/stash", "--")
    automatic = filter(None, map(worktree.first_line, _autostash_files(top)))
    return [*automatic, *(git.output(top, _HERE, *query) or "").split()]


def _autostash_files(top: str) -> list[str]:
    """Return where `--autostash` notes its stash while a rebase or a merge waits at a conflict."""
    names = ("rebase-merge/autostash", "rebase-apply/autostash", "MERGE_AUTOSTASH")
    return [os.path.join(worktree.git_dir(top), name) for name in names]


def parents(top: str, commit: str) -> list[str]:
    """A stash's parents are the commit that it was made on, its index, and any untracked files."""
    return (git.output(top, _HERE, "rev-list", "-1", "--parents", commit, "--") or "").split()[1:]


def stashed_files(top: str, stash: str) -> set[tuple[str, str]]:
    """As `written_by`, for a stash."""
    found = parents(top, stash)
    return written_by(top, [f"{stash} {found[0]}", *found[2:]]) if found else set()


def being_merged(top: str, since: float) -> str:
    """Return the commit of an uncommitted merge that began after the time `since`, or ""."""
    # `git merge --squash` leaves only a message, which lists the merged commits, newest first.
    for name in ("MERGE_HEAD", "SQUASH_MSG"):
        file = os.path.join(worktree.git_dir(top), name)
        if os.path.isfile(file) and os.path.getmtime(file) >= since - worktree.CLOCK_TICK:
            commit = re.search(r"(?m)^(?:commit )?([0-9a-f]{40,64})$", text.read(file))
            return commit[1] if commit else ""
    return ""


def tips(top: str) -> dict[str, str]:
    """Return the commit of each branch by name, and of each stash by `STASH` and its commit."""
    listed = git.output(top, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads")
    found = {STASH + commit: commit for commit in stashes(top)}
    for line in (listed or "").splitlines():
        commit, _, name = line.partition(" ")
        found[name.removeprefix("refs/heads/")] = commit
    return found


def files_behind_tips(top: str) -> list[str]:
    """Return the files and folders that git writes to when the answer of `tips` changes."""
    common = worktree.common_dir(top)
    folders = [folder for folder, _, _ in os.walk(os.path.join(common, "refs", "heads"))]
    names = ("packed-refs", "logs/refs/stash", "reftable/tables.list")
    return folders + [os.path.join(common, name) for name in names] + _autostash_files(top)


def is_abandoned(top: str, commit: str) -> bool:
    """Whether no branch, tag or remote reaches a commit, or the repository lacks it."""
    query = ("rev-list", "-1", commit, "--not", "--branches", "--tags", "--remotes", "--")
    return git.output(top, _HERE, *query) != ""


def differing_files(top: str, base: str, commit: str) -> set[tuple[str, str]]:
    """As `written_by`, for all commits from `base` to `commit` together."""
    return written_by(top, [f"{commit} {base}".strip()])


def existing(top: str, commits: list[str]) -> set[str]:
    """Return those of the commits that the repository has."""
    query = ("rev-list", "--no-walk", "--ignore-missing", "--stdin")
    return set((git.output(top, _HERE, *query, stdin=_lines(commits)) or "").split())


def _lines(texts: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in texts).encode()


def last_commits(folder: str, count: int) -> str:
    """Return a line with the short id and the subject of each of the last commits."""
    flags = (f"-{count}", "--no-show-signature", "--format=%h %s")
    return (git.output(folder, "log", *flags) or "").strip() if count else ""
