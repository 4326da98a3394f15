"""Records where each turn began, so that other recipes can ask what it changed.

The record belongs to one conversation. A subagent has its own once `begin` has been called for it.
"""

from __future__ import annotations

import os
import time

from recipes._runtime import Event, Options, state, worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._turn.compare import Changes

_TREE_READERS = ("format", "gate", "background")
_TASKS_THAT_EDIT = ("subagent", "workflow", "teammate")
_last: dict[Event, Changes] = {}


def run(event: Event, options: Options) -> None:
    turn = _turn(event)
    if event.name == "Stop":
        if turn:
            state.write(_file(event, "turn"), {**turn, "stopped": not _agents_at_work(event)})
    elif not _continues(turn, event):
        begin(event)


def begin(event: Event) -> None:
    """Start the turn, or at SubagentStart the subagent's work, from the tree as it is now."""
    began = time.time()
    state.write(_file(event, "turn"), {"began": began, "prompt": event.payload.get("prompt_id")})
    _record_tree(event, began)


def began(event: Event) -> float | None:
    """When the turn began, which also tells one turn from another. None without a record."""
    return _turn(event).get("began")


def seconds(event: Event) -> float | None:
    """How long the turn has lasted. None without a record."""
    start = began(event)
    return None if start is None else max(time.time() - start, 0)


def is_wake_up(event: Event) -> bool:
    """Whether a prompt comes from a finished background task, not from the user."""
    return (event.payload.get("prompt") or "").lstrip().startswith("<task-notification>")


def changed(event: Event) -> list[str]:
    """The absolute paths that this turn wrote, committed or deleted; none without a record.

    Ignored files do not count, nor does what a pull, a merge or a switch of branch brought.
    """
    return _absolute(event, changes(event).files)


def already_changed(event: Event) -> set[str]:
    """The absolute paths that held uncommitted work when the turn began.

    Outside git nothing tells such work apart, so there are none.
    """
    return set(_absolute(event, changes(event, fresh=False).dirty_before))


def changes(event: Event, *, fresh: bool = True) -> Changes:
    """All that is known of this turn's changes, with paths from `top(event)`."""
    from recipes._turn import compare, snapshot

    last = _last.get(event)
    # A turn that changed nothing gives the earlier recipes of this event nothing to rewrite.
    if last and not (fresh and last.files):
        return last
    start = began(event)
    if start is None:
        return compare.Changes()
    record = state.read(_tree_file(event))
    before = record["tree"] if isinstance(record, dict) and record.get("began") == start else None
    now = snapshot.take(top(event))
    _last[event] = compare.changes(top(event), before, now, start)
    return _last[event]


def top(event: Event) -> str:
    """The folder that is watched: the working tree, or outside git the project."""
    return worktree.top(event.project) or event.project


def _continues(turn: Options, event: Event) -> bool:
    """A prompt that arrives while Claude or its agents are at work does not start a turn."""
    if not turn or turn.get("stopped"):
        return False
    return is_wake_up(event)


def _agents_at_work(event: Event) -> bool:
    tasks = event.payload.get("background_tasks")
    return isinstance(tasks, list) and any(
        isinstance(task, dict) and task.get("type") in _TASKS_THAT_EDIT for task in tasks
    )


def _record_tree(event: Event, start: float) -> None:
    if any(event.is_on(recipe) for recipe in _TREE_READERS):
        from recipes._turn import snapshot

        tree = snapshot.marked(top(event), snapshot.take(top(event)))
        state.write(_tree_file(event), {"began": start, "tree": tree})


def _turn(event: Event) -> Options:
    turn = state.read(_file(event, "turn"))
    return turn if isinstance(turn, dict) and isinstance(turn.get("began"), float) else {}


def _file(event: Event, name: str) -> str:
    if event.name in ("SubagentStart", "SubagentStop"):
        name += "-" + state.key(str(event.payload.get("agent_id")))
    return state.path(event.session, name)


def _tree_file(event: Event) -> str:
    return _file(event, f"tree-{state.key(top(event))}")


def _absolute(event: Event, paths: set[str]) -> list[str]:
    folder = top(event)
    return sorted(os.path.normpath(os.path.join(folder, path)) for path in paths)
