"""Reads git's logs of where HEAD and the stash have been."""

from __future__ import annotations

import os

from recipes._runtime import process, worktree
from recipes._turn import marks

MAX_STASHES = 20
# The moves of HEAD that record new work. Any other brings commits that already existed.
_AUTHORING = ("commit", "cherry-pick", "revert", "am:", "rebase (continue)")


class _Move:
    def __init__(self, line: str) -> None:
        entry, _, self.action = line.partition("\t")
        fields = entry.split()
        self.commit, self.email, self.time = fields[1], fields[-3], int(fields[-2])


def length(top: str) -> int:
    return max(marks.status(_head_log(top))[1], 0)


def stashes(top: str) -> list[str]:
    moves = _moves(os.path.join(worktree.common_dir(top), "logs", "refs", "stash"))
    return [move.commit for move in moves[-MAX_STASHES:]]


def new_commits(top: str, offset: int | None, began: float) -> list[str]:
    """The commits of the turn that HEAD has been on: past `offset`, or else since `began`."""
    # Garbage collection shortens the file.
    if offset is None or offset > length(top):
        moves = [move for move in _moves(_head_log(top)) if move.time >= int(began)]
    else:
        moves = _moves(_head_log(top), offset)
    made_here = [move.commit for move in moves if move.action.startswith(_AUTHORING)]
    others = [move for move in moves if not move.action.startswith((*_AUTHORING, "pull"))]
    return made_here + (_made_elsewhere(top, others, began) if others else [])


def _made_elsewhere(top: str, moves: list[_Move], began: float) -> list[str]:
    """What this user wrote in the turn in another worktree, whose log may have gone with it."""
    listing = ("rev-list", "--stdin", "--no-merges", f"--max-age={int(began)}")
    tips = "".join(f"{move.commit}\n" for move in moves)
    listed = process.git(top, *listing, "--format=%H %at <%ce>", stdin=tips.encode()) or ""
    emails = {move.email for move in moves}
    objects = os.path.join(worktree.common_dir(top), "objects")
    return [
        commit
        for commit, written, email in (line.split(" ", 2) for line in listed.split("\n")[1::2])
        if email in emails
        and int(written) >= int(began)
        # A date has whole seconds. The commit's file tells on which side of the prompt it fell.
        and marks.touched_since(os.path.join(objects, commit[:2], commit[2:]), began)
    ]


def _head_log(top: str) -> str:
    return os.path.join(worktree.git_dir(top), "logs", "HEAD")


def _moves(log: str, offset: int = 0) -> list[_Move]:
    try:
        with open(log, "rb") as file:
            file.seek(offset)
            lines = os.fsdecode(file.read()).split("\n")
    except OSError:
        return []
    # An offset into a log that was rewritten may fall inside a line.
    return [_Move(line) for line in lines if _is_whole(line)]


def _is_whole(line: str) -> bool:
    fields = line.partition("\t")[0].split()
    return len(fields) > 4 and len(fields[0]) == len(fields[1]) >= 40 and fields[-2].isdigit()
