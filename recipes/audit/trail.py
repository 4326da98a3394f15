"""Where records go: a folder for each project, and in it a file for each day."""

from __future__ import annotations

import os
import time

from recipes._runtime import Event, Options, log, state, worktree

MAX_DAYS = 366


def folder(project: str) -> str:
    """All worktrees of a repository share a trail."""
    if (tree := worktree.top(project)) and os.path.isfile(os.path.join(tree, ".git")):
        above, name = os.path.split(worktree.common_dir(tree))
        tree = above if name == ".git" else tree
    top = os.path.realpath(tree or project)
    return os.path.join(state.root(), "audit", f"{os.path.basename(top)[:40]}-{state.key(top)}")


def add(event: Event, options: Options, record: dict[str, object]) -> str:
    """Append a record. Returns what the user should know if that is not possible."""
    own = folder(event.project)
    file = os.path.join(own, time.strftime("%Y-%m-%d.jsonl", time.gmtime()))
    if event.name == "SessionEnd" or not os.path.exists(file):
        _prune(own, min(options.get("keep_days", 30), MAX_DAYS))
    # A day has two files once it has been rotated.
    if log.append(file, record, int(options.get("max_megabytes", 10) * 500_000)):
        return ""
    return f"{file} cannot be written, so the trail has a gap."


def _prune(own: str, keep_days: int) -> None:
    """Another project may keep its trail for longer, and may also never run again."""
    for project, _, names in os.walk(os.path.dirname(own)):
        oldest = time.time() - (keep_days if project == own else MAX_DAYS) * 24 * 3600
        try:
            for file in (os.path.join(project, name) for name in names):
                if os.path.getmtime(file) < oldest:
                    state.remove(file)
            if project != own and os.path.getmtime(project) < oldest:
                os.rmdir(project)
        except OSError:
            continue
