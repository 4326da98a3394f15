"""Where records go: a folder for each project, and in it a file for each day."""

from __future__ import annotations

import os
import time

from recipes._runtime import Event, Options, log, state, worktree

MAX_DAYS = 366


def folder(project: str) -> str:
    """All worktrees of a repository share a trail."""
    tree = worktree.top(project)
    top = os.path.realpath(worktree.main_tree(tree) if tree else project)
    return os.path.join(state.root(), "audit", f"{os.path.basename(top)[:40]}-{state.key(top)}")


def add(event: Event, options: Options, record: dict[str, object]) -> str:
    """Append a record. Returns what the user should know if that is not possible."""
    here = folder(event.project)
    file = os.path.join(here, time.strftime("%Y-%m-%d.jsonl", time.gmtime()))
    if event.name == "SessionEnd" or not os.path.exists(file):
        _prune(here, min(options["keep_days"], MAX_DAYS))
    # A day has two files once it has been rotated.
    if log.append(file, record, int(options["max_megabytes"] * 500_000)):
        return ""
    return f"{file} cannot be written, so the trail has a gap."


def _prune(here: str, keep_days: int) -> None:
    """Another project may keep its trail for longer, and may also never run again."""
    for project, _, names in os.walk(os.path.dirname(here)):
        oldest = time.time() - (keep_days if project == here else MAX_DAYS) * 24 * 3600
        try:
            for file in (os.path.join(project, name) for name in names):
                if os.path.getmtime(file) < oldest:
                    state.remove(file)
            if project != here and os.path.getmtime(project) < oldest:
                os.rmdir(project)
        except OSError:
            continue
