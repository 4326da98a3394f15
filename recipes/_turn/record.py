"""The record of a conversation's current turn. A subagent gets its own at SubagentStart.

It holds `began`, `requested` (when the user last wrote), `prompt` (the agent's id for the turn),
`watched` (whether the tree was recorded) and `phase`: working, sent back, waiting (stopped, while
subagents still work) or over.
"""

from __future__ import annotations

from recipes._runtime import Event, Json, state, worktree


def read(event: Event) -> Json:
    turn = state.read(file(event, "turn"))
    return turn if isinstance(turn, dict) and isinstance(turn.get("began"), float) else {}


def update(event: Event, **fields: object) -> None:
    if turn := read(event):
        state.write(file(event, "turn"), {**turn, **fields})


def tree(event: Event, began: float) -> Json | None:
    """The marked listing from the start of the turn, if the turn began in this worktree."""
    found = state.read(tree_file(event, "tree"))
    return found["tree"] if isinstance(found, dict) and found.get("taken", 0) >= began else None


def top(event: Event) -> str:
    """The folder that is watched: the working tree, or outside git the project."""
    return worktree.top(event.project) or event.project


def file(event: Event, name: str) -> str:
    if event.name in ("SubagentStart", "SubagentStop"):
        name += "-" + state.key(event.subagent)
    return state.path(event.session, name)


def tree_file(event: Event, name: str) -> str:
    return file(event, f"{name}-{state.key(top(event))}")
