"""An undo leaves git alone. These are the commands that it offers, none of which drops a commit
that someone else made.
"""

from __future__ import annotations

import os
import shlex

from recipes._journal import links
from recipes._journal.records import Call, Checkpoint, Snapshot
from recipes._journal.store import Store
from recipes._runtime import worktree
from recipes._runtime.git import history, objects
from recipes._runtime.text import printable


def after_undo(store: Store, then: Checkpoint, now: Snapshot, calls: list[Call]) -> list[str]:
    """Return the lines to print. `calls` are the agent's calls that the undo takes back."""
    lines = []
    for repository, commit in then.heads.items():
        head = now.heads.get(repository, "")
        if not commit or head == commit:
            continue
        folder = os.path.join(store.top, repository)
        branch = "" if repository else then.branch
        where = f" in {printable(repository)}" if repository else ""
        if not os.path.isdir(worktree.common_dir(folder)):
            heading = f"The repository is gone{where}. To bring it back with its history:"
            steps = [["symbolic-ref", "HEAD", f"refs/heads/{branch}"]] if branch else []
            steps.append(["reset", "-q", commit])
        elif not repository and _only_agent_moved(commit, head, calls):
            heading = "The agent moved HEAD, and an undo leaves git alone. To put that back too:"
            steps = [_move_back(then, now), ["reset", "-q"]]
        elif history.is_abandoned(folder, commit):
            heading = f"No branch{where} has the commit from before the turn. To keep it:"
            steps = [["branch", f"checkpoint-{then.number}", commit]]
        else:
            continue
        if line := command_line(store, repository, commit, steps):
            lines += [heading, f"  {line}"]
    return lines


def command_line(store: Store, repository: str, commit: str, steps: list[list[str]]) -> str:
    """Join git's steps, after those that bring back the repository or the commit if need be."""
    folder = os.path.normpath(os.path.join(store.top, repository))
    git, git_folder = ["git", "-C", folder], worktree.common_dir(folder)
    commands = []
    if not os.path.isdir(git_folder):
        git_folder = os.path.join(folder, ".git")
        # A submodule's `.git` is a file that names a folder in the top repository's.
        if os.path.isfile(git_folder):
            commands.append(shlex.join(["rm", git_folder]))
        commands.append(shlex.join([*git, *objects.init_like(commit)]))
    if commands or not history.existing(folder, [commit]):
        kept = links.folder_for(store, repository)
        if not os.path.isdir(kept):
            return ""
        copy = ["cp", "-Rf", os.path.join(kept, "."), os.path.join(git_folder, "objects")]
        # `cp` complains of each object that is still linked, and copies the others.
        commands.append(f"({shlex.join(copy)} 2>/dev/null || true)")
    commands += [shlex.join([*git, *step]) for step in steps]
    return printable(" && ".join(commands))


def _only_agent_moved(start: str, head: str, calls: list[Call]) -> bool:
    for call in calls:
        if call.head_before != call.head_after:
            if call.head_before != start or call.brought_commits:
                return False
            start = call.head_after
    return start == head


def _move_back(then: Checkpoint, now: Snapshot) -> list[str]:
    if then.branch and then.branch != now.branch and then.branch in now.tips:
        return ["symbolic-ref", "HEAD", f"refs/heads/{then.branch}"]
    detach = ["--no-deref"] if not then.branch else []
    # With the present commit named, git refuses if another has been made since.
    return ["update-ref", *detach, "HEAD", then.heads[""], now.heads.get("", "")]
