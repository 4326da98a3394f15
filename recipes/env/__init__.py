"""Loads the working folder's environment into the shell that runs Claude's commands."""

from __future__ import annotations

import os
import time

from recipes._runtime import BadInput, Decision, Event, Options, state, worktree
from recipes.env import folders, managers, script
from recipes.env.environment import Environment

# A later source builds on the earlier ones, and its programs come first on the PATH.
SOURCES = {
    "mise": managers.mise,
    "direnv": managers.direnv,
    "venv": folders.venv,
    "node_modules": folders.node_modules,
}


def run(event: Event, options: Options) -> Decision | None:
    file = os.environ.get("CLAUDE_ENV_FILE")
    if not file:
        return None
    began = time.time()
    environment = Environment(_folder(event), event.project, min(options["timeout"], 25))
    problems = []
    for name, load in SOURCES.items():
        try:
            if options[name]:
                load(environment)
        except BadInput as error:
            problems.append(f"hookgen: env: {error}")
    # Even an empty block is needed once there is an earlier one to undo.
    loaded_before = state.path(event.session, "env.json")
    if environment.changes or event.name != "SessionStart" or os.path.exists(loaded_before):
        state.write(loaded_before, True)
        _append(file, script.block(environment.changes, began))
    # The client keeps one list, so that of a recipe which ran earlier has to be in it.
    earlier = event.so_far.output.get("watchPaths")
    watched = sorted(environment.watched.union(earlier if isinstance(earlier, list) else ()))
    untold = [problem for problem in problems if state.first_time(event.session, problem)]
    return Decision(message="\n".join(untold), output={"watchPaths": watched} if watched else {})


def _folder(event: Event) -> str:
    # After a `cd` out of the project the client moves back, and only `cwd` shows that.
    return event.new_cwd if event.project in worktree.parents(event.new_cwd) else event.cwd


def _append(file: str, text: str) -> None:
    try:
        with open(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as target:
            target.write(os.fsencode(text))
    except OSError as error:
        raise BadInput(f"{file} cannot be written ({error.strerror})") from None
