"""Finds and runs a project's own recipes. Hooks have no YAML parser to read their manifests."""

from __future__ import annotations

import json
import os
import re
import signal
import sys
from collections.abc import Callable

from recipes._runtime import Decision, Event, config, limit, state, text
from recipes._runtime.schedule import RecipeStep


def settings(folder: str, event_name: str, key: str) -> list[str]:
    """Return the value of `key` in each entry that the recipe's manifest has for the event."""
    try:
        manifest = text.read(os.path.join(folder, "recipe.yml"))
    except OSError:
        return []
    values = []
    for entry in re.split(r"(?m)^\s*- |\{(?=\s*event:)", re.sub(r"(?m)(^|\s)#.*", "", manifest)):
        if re.search(rf"\bevent: *[\"']?{event_name}\b", entry):
            found = re.search(rf"""\b{key}: *("[^"]*"|'[^']*'|[^,}}\r\n]*)""", entry)
            values.append(found[1].strip(" \"'") if found else "")
    return values


def steps(event: Event) -> list[RecipeStep]:
    """Return the dispatcher's steps for the project's and the user's own recipes at `event`."""
    import glob

    found = []
    for parent in (os.path.join(event.project, ".claude"), config.user_folder()):
        for file in sorted(glob.glob(os.path.join(glob.escape(parent), "recipes/*/recipe.py"))):
            folder = os.path.dirname(file)
            step = {"recipe": os.path.basename(folder), "folder": folder, "every_copy": True}
            for matcher in settings(folder, event.name, "matcher"):
                found.append(RecipeStep({**step, "matcher": matcher or "*"}))
    return found


def load(folder: str) -> object:
    from importlib import util

    name = f"own_recipe_{state.key(folder)}"
    file = os.path.join(folder, "recipe.py")
    spec = util.spec_from_file_location(name, file, submodule_search_locations=[folder])
    assert spec and spec.loader
    sys.modules[name] = module = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def isolated(work: Callable[[], Decision], seconds: float) -> Decision:
    """Get a decision from a forked process, which may crash or hang without harm to this one."""
    reading, writing = os.pipe()
    sys.stdout.flush()
    pid = os.fork()
    if pid == 0:
        try:
            answer = json.dumps(vars(work()))
            sys.stdout.flush()
            sys.stderr.flush()
            with open(writing, "w", encoding="ascii") as stream:
                print(answer, file=stream)
        finally:
            os._exit(0)
    os.close(writing)
    try:
        # One line and not all of it: a process that `work` left running may hold the pipe open.
        with open(reading, "rb") as pipe, limit.seconds(seconds):
            line = pipe.readline()
    finally:
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if not line:
        raise ChildProcessError(f"its process ended with status {status}")
    decision = Decision()
    vars(decision).update(json.loads(line))
    return decision
