"""Says how to put git back after an undo, which itself changes only files."""

from __future__ import annotations

import os

from recipes._journal.recorder import Recorder
from recipes._journal.records import Call
from recipes._runtime import worktree
from recipes._runtime.git import history
from recipes._runtime.git.advice import Advice
from recipes._runtime.text import printable
from recipes.checkpoint.goals import Goal


def after_undo(recorder: Recorder, goal: Goal) -> list[str]:
    """Return the lines to print. No command in them drops a commit that someone else made."""
    then, now = goal.start, goal.now
    lines = []
    for repository, commit in then.heads.items():
        head = now.heads.get(repository, "")
        if not commit or head == commit:
            continue
        folder = os.path.join(recorder.store.top, repository)
        advice = Advice(recorder.contents.database(repository))
        where = f" in {printable(repository)}" if repository else ""
        if not os.path.isdir(worktree.common_dir(folder)):
            heading = f"The repository is gone{where}. To bring it back with its history:"
            command = advice.recreate("" if repository else then.branch, commit)
        elif not repository and _only_agent_moved(commit, head, goal.calls):
            heading = "The agent moved HEAD, and an undo leaves git alone. To put that back too:"
            if then.branch != now.branch and then.branch in now.tips:
                command = advice.switch_to(then.branch, commit)
            else:
                command = advice.move_head(head, commit, detach=not then.branch)
        elif history.is_abandoned(folder, commit):
            heading = f"No branch{where} has the commit from before the turn. To keep it:"
            command = advice.create_branch(f"checkpoint-{then.number}", commit)
        else:
            continue
        if command:
            lines += [heading, f"  {command}"]
    return lines


def _only_agent_moved(start: str, head: str, calls: list[Call]) -> bool:
    """Return True if `calls` alone took HEAD from `start` to `head`, with no pull or merge."""
    for call in calls:
        if call.head_before != call.head_after:
            if call.head_before != start or call.brought_commits:
                return False
            start = call.head_after
    return start == head
