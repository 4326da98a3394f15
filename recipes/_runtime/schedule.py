"""Decides which recipes run for an event, and in which order."""

from __future__ import annotations

import json
import os
import time

from recipes._runtime import Event, Json, config, state, worktree
from recipes._runtime.agents import claude

DEFAULT_TIMEOUT = 10
HEAD_START_SECONDS = 1.0
MAX_COPIES = 8


class RecipeStep:
    """One recipe's part in one event, from an entry under `dispatch` in defaults.json."""

    def __init__(self, entry: Json) -> None:
        self.recipe: str = entry["recipe"]
        # Set for an own recipe, which the project wrote.
        self.folder: str = entry.get("folder", "")
        self.matcher: str = entry.get("matcher", "*")
        self.timeout = float(entry.get("timeout", DEFAULT_TIMEOUT))
        self.is_alone = bool(entry.get("alone"))
        self.runs_in_every_copy = bool(entry.get("every_copy"))
        self.runs_project_code = bool(entry.get("runs_project_code"))
        self.asks_on_failure = entry.get("on_failure") == "ask"

    def calls(self, event: Event) -> list[Event]:
        """Return what the step runs on. An own recipe gets a patch one change at a time."""
        seen = event.in_claudes_terms() if self.folder else [event]
        return [call for call in seen if self._matches(call.subject)]

    def _matches(self, subject: str) -> bool:
        try:
            return not subject or claude.matches(self.matcher, subject)
        except Exception:
            # Python cannot compile this JavaScript pattern. The agent has matched it already.
            return True


def steps(defaults: Json, event_name: str, arguments: list[str]) -> list[RecipeStep]:
    """Return the steps that this process may run, given the arguments after the event's name.

    `--only NAME` is a recipe with a process of its own. Each `--own FOLDER MATCHER` is one of the
    project's recipes; they come first, so that the guard judges what they rewrite.
    """
    listed = [RecipeStep(entry) for entry in defaults["dispatch"].get(event_name, [])]
    if arguments[:1] == ["--only"]:
        alone = [step for step in listed if step.recipe == arguments[1] and step.is_alone]
        # Its answer can quote a tool's output, so secrets are masked in it too.
        return alone + [step for step in listed if alone and step.recipe == "mask"]
    own = [
        RecipeStep({"recipe": os.path.basename(folder), "folder": folder, "matcher": matcher})
        for folder, matcher in zip(arguments[1::3], arguments[2::3])
    ]
    return own + [step for step in listed if not step.is_alone]


def due(event: Event, planned: list[RecipeStep]) -> list[RecipeStep]:
    """Leave out the steps that are off, do not match, are not trusted or run in another copy."""
    disabled = event.config.disabled
    left = [step for step in planned if step.recipe not in disabled and step.calls(event)]
    if event.config.untrusted:
        left = [step for step in left if not step.runs_project_code]
    if all(step.runs_in_every_copy for step in left):
        return left
    taken = _run_elsewhere(event, [step.recipe for step in left if step.folder])
    return [step for step in left if step.runs_in_every_copy or step.recipe not in taken]


def _run_elsewhere(event: Event, own_recipes: list[str]) -> set[str]:
    """Return the recipes that another installation runs, so the user gets one alert, not two.

    The client starts the copies at the same moment. Each turn, the first to file a claim runs all
    the recipes it has, which keeps `format`, `gate` and `notify` in order. The next takes the rest.
    """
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
    """A repository's own installation has its checks, so the others give it a head start."""
    scope = event.config.scope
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
