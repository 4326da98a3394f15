"""Writes the first files of a project's own recipe."""

import os
import re
from pathlib import Path

import jinja2

from hookgen import BUNDLE
from hookgen.agents import events
from hookgen.bundle.catalogue import Catalogue, known
from hookgen.errors import HookgenError, UsageError
from hookgen.install import lifecycle, own
from hookgen.install.changes import Changes
from hookgen.install.installation import Installation
from hookgen.terminal import ui

_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest")


def create(
    installation: Installation, name: str, event: str, kind: str, matcher: str, url: str
) -> None:
    _check(installation, name, event, kind, matcher)
    folder = installation.own_folder / name
    test = f"test_{name.replace('-', '_')}.py"
    if kind == "command" and event in _TOOL_EVENTS:
        matcher = matcher or "Bash"
    values = {
        "name": name,
        "event": event,
        "kind": kind,
        "matcher": matcher,
        "url": url or f"http://localhost:8080/hooks/{name}",
        "has_tool": event in _TOOL_EVENTS,
        "runtime": Path(os.path.relpath(installation.folder, folder)).as_posix(),
    }
    files = {"recipe.yml": "recipe.yml"}
    if kind == "command":
        files |= {"recipe.py": "recipe.py", test: "test.py", ".gitignore": "gitignore"}
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "files"),
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    scaffold, wiring = Changes(), Changes()
    for file, template in files.items():
        scaffold.put(folder / file, templates.get_template(f"{template}.jinja").render(values))
    # The wiring is derived from the manifests on disk, so the new one has to be there first.
    with scaffold.applied():
        lifecycle.rewire(installation, wiring, lifecycle.recorded_answers(installation))
        wiring.apply()
    ui.say(f"Created {name}, and wired it to {event}", "bold")
    ui.table((change.verb, ui.shown(change.path)) for change in scaffold.items + wiring.items)
    if kind == "command":
        ui.say(f"Next: edit recipe.py, and test it with: python3 {ui.shown(folder / test)}")
    else:
        ui.say("Next: fill in the handler in recipe.yml, then run: hookgen doctor --fix")


def _check(installation: Installation, name: str, event: str, kind: str, matcher: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,63}", name):
        raise UsageError(f"{name!r} cannot name a recipe. Use lowercase letters, digits, - and _.")
    if name in Catalogue.load(BUNDLE).recipes:
        raise UsageError(f"{name} is one of hookgen's recipes. Choose another name.")
    known(event, events.EVENTS, "event")
    if fault := own.refusal(event, kind):
        raise UsageError(fault)
    if matcher and not events.EVENTS[event].takes_matcher:
        raise UsageError(f"{event} takes no matcher.")
    if installation.scope == "plugin":
        raise HookgenError("Make the recipe in a project, then ship it with: hookgen plugin")
    if (installation.own_folder / name).exists():
        raise HookgenError(f"{ui.shown(installation.own_folder / name)} exists already.")
