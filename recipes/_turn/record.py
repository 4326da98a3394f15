"""The record of a conversation's current turn. A subagent gets its own at SubagentStart.

It holds `began`, `requested` (when the user last wrote), `prompt` (the agent's id for the turn),
`watched` (whether the tree was recorded) and `phase`: working, sent back, waiting (stopped, while
subagents still work) or over.
"""

from __future__ import annotations

import time

from recipes._runtime import Event, Json, state, worktree

# How long the client may take to start all of a Stop's handlers.
START_SECONDS = 1.0


def read(event: Event) -> Json:
    turn = state.read(file(event, "turn"))
    return turn if isinstance(turn, dict) and isinstance(turn.get("began"), float) else {}


def update(event: Event, **fields: object) -> None:
    if turn := read(event):
        state.write(file(event, "turn"), {**turn, **fields})


def send_back(event: Event) -> None:
    """Note that this Stop does not end the turn."""
    update(event, phase="sent back")


def really_stopped(event: Event, deadline: float) -> bool:
    """For a handler with its own process: waits for the other recipes, and tells the outcome."""
    if needing(event, "changes") - needing(event, "outcome"):
        from recipes._runtime import lock

        time.sleep(START_SECONDS)
        lock.wait_until_free(file(event, "stopping"), deadline)
    return read(event).get("phase") != "sent back"


def began(event: Event) -> float | None:
    """When the turn began, which also tells one turn from another. None without a record."""
    return read(event).get("began")


def requested(event: Event) -> float | None:
    """When the last turn that the user started began. A background task's wake-up is not one."""
    return read(event).get("requested")


def needing(event: Event, need: str) -> set[str]:
    """The recipes that are on, and whose manifests list the need."""
    return set(filter(event.is_on, event.config.get("needs", {}).get(need, ())))


def continues(event: Event) -> bool:
    """A prompt typed while Claude works keeps the turn's id; one after an interruption does not."""
    turn = read(event)
    if not turn or turn.get("phase") == "over":
        return False
    # Another installation, which does not need the tree, may just have begun this same turn.
    if needing(event, "changes") and not turn.get("watched"):
        return False
    return event.is_wake_up or bool(event.turn and event.turn == turn.get("prompt"))


def stop(event: Event) -> None:
    if needing(event, "outcome"):
        from recipes._runtime import lock

        lock.hold(file(event, "stopping"), time.monotonic())
    is_waiting = any(task.kind == "agent" for task in event.background)
    update(event, phase="waiting" if is_waiting else "over")


def tree(event: Event, start: float) -> Json | None:
    """The marked listing from the start of the turn, if the turn began in this worktree."""
    found = state.read(tree_file(event, "tree"))
    return found["tree"] if isinstance(found, dict) and found.get("taken", 0) >= start else None


def top(event: Event) -> str:
    """The folder that is watched: the working tree, or outside git the project."""
    return worktree.top(event.project) or event.project


def file(event: Event, name: str) -> str:
    if event.name in ("SubagentStart", "SubagentStop"):
        name += "-" + state.key(event.subagent)
    return state.path(event.session, name)


def tree_file(event: Event, name: str) -> str:
    return file(event, f"{name}-{state.key(top(event))}")
