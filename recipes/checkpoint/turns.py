"""The turns that ran in a worktree, oldest first, each with the checkpoints at its two ends.

A turn has `session`, `began`, `seen` (its last event), `prompt`, `start`, and `end`, which is None
until it stops.
"""

from __future__ import annotations

import time

from recipes._runtime import Json
from recipes.checkpoint.store import Store

MAX_TURNS = 100
# How long after its last event a conversation counts as live.
LIVE_SECONDS = 24 * 3600
# Each of two installations records when a turn began, a moment apart.
_SAME_TURN_SECONDS = 5


def current(store: Store, session: str, began: float | None, *, at_prompt: bool) -> Json | None:
    """The conversation's turn that began then. None if this worktree has not seen it yet."""
    turn = _last(store, session)
    if turn and at_prompt:
        return turn if turn["began"] == began else None
    return turn if turn and (began or 0) < turn["began"] + _SAME_TURN_SECONDS else None


def begin(store: Store, session: str, began: float | None, prompt: str, start: int) -> Json:
    # A turn that was interrupted has had no stop.
    if (last := _last(store, session)) and last["end"] is None:
        last["end"] = start
    turn: Json = {"session": session, "began": began or time.time(), "seen": time.time()}
    turn.update(prompt=prompt, start=start, end=None)
    changing = [one for one in store.about["turns"] if one["start"] != one["end"]]
    kept = {id(one) for one in changing[-MAX_TURNS:] + _live(store)}
    store.about["turns"] = [*(one for one in store.about["turns"] if id(one) in kept), turn]
    return turn


def in_use(store: Store) -> set[int]:
    """The checkpoints that must not be pruned."""
    return {turn[end] for turn in _live(store) for end in ("start", "end")} - {None}


def _live(store: Store) -> list[Json]:
    """Each live conversation's last turn, and its last one with changes."""
    last: Json = {}
    for turn in store.about["turns"]:
        if turn["seen"] > time.time() - LIVE_SECONDS:
            last[f"{turn['session']} {turn['end'] in (None, turn['start'])}"] = turn
    return list(last.values())


def _last(store: Store, session: str) -> Json | None:
    return next((one for one in reversed(store.about["turns"]) if one["session"] == session), None)
