"""Records where each turn began, so that other recipes can ask what it changed.

The record belongs to one conversation. A subagent has its own once `begin` has been called for it.
It holds `began`, `requested` (when the user last wrote), `prompt` (the client's id), `watched`
(whether the tree was recorded) and `phase`: working, sent back (by the gate), waiting (stopped,
with agents still at work) or over.
"""

from __future__ import annotations

import os
import time

from recipes._runtime import Event, Options, state, worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._turn.compare import Changes

# How long the client may take to start all of a Stop's handlers.
START_SECONDS = 1.0
_TREE_READERS = ("format", "gate", "background")
_TASKS_THAT_EDIT = ("subagent", "workflow", "teammate")
_last: dict[Event, Changes] = {}


def run(event: Event, options: Options) -> None:
    if event.name == "Stop":
        _stop(event)
    elif _continues(event):
        _update(event, prompt=event.payload.get("prompt_id"), phase="working")
    else:
        begin(event)


def begin(event: Event) -> None:
    """Start the turn, or at SubagentStart the subagent's work, from the tree as it is now."""
    start, last = time.time(), _turn(event)
    asked = (_is_wake_up(event) and requested(event)) or start
    turn = {"began": start, "requested": asked, "prompt": event.payload.get("prompt_id")}
    state.write(_file(event, "turn"), {**turn, "watched": _reads_tree(event), "phase": "working"})
    if _reads_tree(event):
        from recipes._turn import snapshot

        now = _snapshot(event)
        if event.name == "UserPromptSubmit" and last and last.get("phase") != "over":
            _carry(event, last["began"], now)
        tree = snapshot.marked(top(event), now)
        state.write(_tree_file(event), {"taken": time.time(), "tree": tree})


def send_back(event: Event) -> None:
    """Note that this Stop does not end the turn."""
    _update(event, phase="sent back")


def really_stopped(event: Event, deadline: float) -> bool:
    """For a handler with its own process: waits for format and the gate, and tells the outcome."""
    if event.is_on("format") or event.is_on("gate"):
        from recipes._turn import lock

        time.sleep(START_SECONDS)
        lock.wait_until_free(_file(event, "stopping"), deadline)
    return _turn(event).get("phase") != "sent back"


def began(event: Event) -> float | None:
    """When the turn began, which also tells one turn from another. None without a record."""
    return _turn(event).get("began")


def requested(event: Event) -> float | None:
    """When the last turn that the user started began. A background task's wake-up is not one."""
    return _turn(event).get("requested")


def seconds(event: Event) -> float | None:
    """How long the turn has lasted. None without a record."""
    start = began(event)
    return None if start is None else max(time.time() - start, 0)


def changed(event: Event) -> list[str]:
    """The absolute paths that this turn wrote, committed or deleted; none without a record.

    Ignored files do not count, nor does what a pull, a merge or a switch of branch brought.
    """
    return _absolute(event, changes(event).files)


def already_changed(event: Event) -> set[str]:
    """The absolute paths that held uncommitted work when the turn began.

    Outside git nothing tells such work apart, so there are none.
    """
    return set(_absolute(event, (_last.get(event) or changes(event)).dirty_before))


def only_moved(event: Event, files: list[str]) -> set[str]:
    """Those of the `changed` files whose text is older than the turn, as after a rename."""
    from recipes._turn import moved

    folder = top(event)
    paths = {os.path.relpath(file, folder).replace(os.sep, "/") for file in files}
    return set(_absolute(event, moved.among(folder, _last.get(event) or changes(event), paths)))


def take_carried(event: Event) -> set[str]:
    """The paths from `top(event)` that interrupted turns changed. This turn answers for them."""
    from recipes._turn import carried

    return carried.take(_carried_file(event), began(event) or 0)


def changes(event: Event) -> Changes:
    """All that is known of this turn's changes, with paths from `top(event)`."""
    from recipes._turn import compare

    # A turn that changed nothing gives the earlier recipes of this event nothing to rewrite.
    if event in _last and not _last[event].files:
        return _last[event]
    start = began(event)
    # Claude cannot edit while it plans, so any change is someone else's.
    if start is None or event.payload.get("permission_mode") == "plan":
        return compare.Changes()
    _last[event] = compare.changes(top(event), _recorded(event, start), _snapshot(event), start)
    return _last[event]


def top(event: Event) -> str:
    """The folder that is watched: the working tree, or outside git the project."""
    return worktree.top(event.project) or event.project


def _continues(event: Event) -> bool:
    """A prompt typed while Claude works keeps the turn's id; one after an interruption does not."""
    turn = _turn(event)
    if not turn or turn.get("phase") == "over":
        return False
    # Another installation, with only notify, may just have begun this same turn.
    if _reads_tree(event) and not turn.get("watched"):
        return False
    prompt = event.payload.get("prompt_id")
    return _is_wake_up(event) or bool(prompt and prompt == turn.get("prompt"))


def _reads_tree(event: Event) -> bool:
    return any(event.is_on(recipe) for recipe in _TREE_READERS)


def _is_wake_up(event: Event) -> bool:
    return (event.payload.get("prompt") or "").lstrip().startswith("<task-notification>")


def _stop(event: Event) -> None:
    if event.is_on("background"):
        from recipes._turn import lock

        lock.hold(_file(event, "stopping"), time.monotonic())
    tasks = event.payload.get("background_tasks")
    agents_at_work = isinstance(tasks, list) and any(
        isinstance(task, dict) and task.get("type") in _TASKS_THAT_EDIT for task in tasks
    )
    _update(event, phase="waiting" if agents_at_work else "over")


def _carry(event: Event, start: float, now: Options) -> None:
    """The turn that began at `start` never reached its Stop, so nothing has checked its work."""
    if before := _recorded(event, start):
        from recipes._turn import carried, compare

        paths = compare.changes(top(event), before, now, start).files
        carried.add(_carried_file(event), start, paths)


def _recorded(event: Event, start: float) -> Options | None:
    record = state.read(_tree_file(event))
    return record["tree"] if isinstance(record, dict) and record.get("taken", 0) >= start else None


def _snapshot(event: Event) -> Options:
    from recipes._turn import snapshot

    found = snapshot.take(top(event), event.project)
    if found["ignored"]:
        from recipes._turn import protected

        found["ignored"] = protected.among_ignored(event, top(event), found["ignored"])
    return found


def _turn(event: Event) -> Options:
    turn = state.read(_file(event, "turn"))
    return turn if isinstance(turn, dict) and isinstance(turn.get("began"), float) else {}


def _update(event: Event, **fields: object) -> None:
    if turn := _turn(event):
        state.write(_file(event, "turn"), {**turn, **fields})


def _file(event: Event, name: str) -> str:
    if event.name in ("SubagentStart", "SubagentStop"):
        name += "-" + state.key(str(event.payload.get("agent_id")))
    return state.path(event.session, name)


def _tree_file(event: Event) -> str:
    return _file(event, f"tree-{state.key(top(event))}")


def _carried_file(event: Event) -> str:
    return _file(event, f"carried-{state.key(top(event))}")


def _absolute(event: Event, paths: set[str]) -> list[str]:
    folder = top(event)
    return sorted(os.path.normpath(os.path.join(folder, path)) for path in paths)
