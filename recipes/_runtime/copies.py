"""Lets one installation run a recipe that several have, so the user gets one alert, not two.

The client starts the copies at the same moment. Each turn, the first to file a claim runs all the
recipes it has, which keeps `format`, `gate` and `notify` in order; the next takes what is left.
"""

from __future__ import annotations

import json
import os
import time

from recipes._runtime import config, state, worktree
from recipes._runtime.event import Event

HEAD_START_SECONDS = 1.0
MAX_COPIES = 8


def run_elsewhere(event: Event, own_recipes: list[str]) -> set[str]:
    """The recipes that another installation runs for this turn."""
    me = [event.folder, config.is_plugin()]
    turn = state.key(event.project, event.turn or json.dumps(event.payload))
    steps = [step for listed in event.config["dispatch"].values() for step in listed]
    claim = {"copy": me, "recipes": sorted({step["recipe"] for step in steps} | {*own_recipes})}
    taken: set[str] = set()
    for slot in range(MAX_COPIES):
        file = state.path(event.session, f"claim-{turn}-{slot}")
        if not os.path.exists(file):
            if slot == 0 and _nearer_copy_exists(event):
                _wait_for(file)
            state.write_first(file, claim)
        holder = state.read(file)
        if not isinstance(holder, dict) or holder.get("copy") == me:
            break
        # A copy that was uninstalled during the turn runs nothing any more.
        if os.path.isdir(holder["copy"][0]):
            taken.update(holder["recipes"])
    return taken


def _nearer_copy_exists(event: Event) -> bool:
    """A repository's own installation knows its checks, so it should win the race."""
    scope = "plugin" if config.is_plugin() else event.config.get("scope")
    if scope == "project":
        return False
    nearer = [os.path.join(event.started_in, ".claude", "hookgen")]
    if scope != "local" and (tree := worktree.top(event.project)):
        nearer.append(os.path.join(worktree.common_dir(tree), "hookgen"))
    return any(os.path.isdir(folder) and folder != event.folder for folder in nearer)


def _wait_for(file: str) -> None:
    deadline = time.monotonic() + HEAD_START_SECONDS
    while not os.path.exists(file) and time.monotonic() < deadline:
        time.sleep(0.01)
