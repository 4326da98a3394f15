"""Reads git's logs of where HEAD and the stash have been: from their files, where there are any."""

from __future__ import annotations

import os

from recipes._runtime import process, worktree
from recipes._turn import marks

MAX_STASHES = 20
MAX_MOVES = 1000
# The moves of HEAD that record new work. Any other brings commits that already existed.
_AUTHORING = ("commit", "cherry-pick", "revert", "am:", "rebase (continue)")


class _Move:
    def __init__(self, line: str) -> None:
        self.commit, selector, self.email, self.action = line.split("\t", 3)
        self.time = int(selector.rpartition("{")[2].rstrip("}"))


def length(top: str) -> int:
    """How many moves of HEAD are logged."""
    if worktree.has_reftable(top):
        return int(process.git(top, "rev-list", "-g", "--count", "HEAD", "--") or 0)
    return _read(os.path.join(worktree.git_dir(top), "logs", "HEAD")).count(b"\n")


def stashes(top: str) -> list[str]:
    if worktree.has_reftable(top):
        listed = process.git(top, "rev-list", "-g", f"-{MAX_STASHES}", "refs/stash", "--")
        return (listed or "").split()
    lines = _read(os.path.join(worktree.common_dir(top), "logs", "refs", "stash")).splitlines()
    return [os.fsdecode(commit) for line in lines[-MAX_STASHES:] for commit in line.split()[1:2]]


def new_commits(top: str, count: int, began: float) -> list[str]:
    """The commits that the turn made, among HEAD's last `count` moves or, for 0, any since."""
    log = ("log", "-g", "--no-show-signature", "--date=unix", "--format=%H%x09%gd%x09%ge%x09%gs")
    listed = process.git(top, *log, f"-{count or MAX_MOVES}", "HEAD", "--") or ""
    moves = [_Move(line) for line in listed.split("\n") if line]
    moves = [move for move in moves if count or move.time >= int(began)]
    made_here = [move.commit for move in moves if move.action.startswith(_AUTHORING)]
    others = [move for move in moves if not move.action.startswith((*_AUTHORING, "pull"))]
    return made_here + (_made_elsewhere(top, others, began) if others else [])


def _made_elsewhere(top: str, moves: list[_Move], began: float) -> list[str]:
    """What this user committed during the turn in another worktree, which may be gone by now."""
    query = ("rev-list", "--stdin", "--no-merges", f"--max-age={int(began)}")
    tips = "".join(f"{move.commit}\n" for move in moves)
    listed = process.git(top, *query, "--format=%H %at %ce", stdin=tips.encode()) or ""
    emails = {move.email for move in moves}
    return [
        commit
        for commit, written, email in (line.split(" ", 2) for line in listed.split("\n")[1::2])
        if email in emails and int(written) >= int(began) and not is_older(top, commit, began)
    ]


def is_older(top: str, commit: str, moment: float) -> bool:
    """A commit's date has whole seconds. Its file, until git packs it, has a finer time."""
    file = os.path.join(worktree.common_dir(top), "objects", commit[:2], commit[2:])
    return os.path.exists(file) and os.path.getmtime(file) < moment - marks.CLOCK_TICK


def _read(log: str) -> bytes:
    try:
        with open(log, "rb") as file:
            return file.read()
    except OSError:
        return b""
