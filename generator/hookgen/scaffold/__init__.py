"""The first files of a project's own recipe."""

import json
import os
import re
from pathlib import Path

import jinja2

from hookgen import paths
from hookgen.agents import events
from hookgen.bundle.catalogue import Catalogue, known
from hookgen.errors import HookgenError, UsageError
from hookgen.install import own
from hookgen.install.scopes import Installation

_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest")


def first_files(
    installation: Installation, name: str, event: str, kind: str, matcher: str, url: str, line: str
) -> dict[Path, str]:
    _check(installation, name, event, kind, matcher)
    folder = installation.own_folder / name
    test = f"test_{name.replace('-', '_')}.py"
    if line and kind != "command":
        raise UsageError(f"--command does not go with --type {kind}.")
    if kind == "command" and event in _TOOL_EVENTS and not line:
        matcher = matcher or "Bash"
    values = {
        "name": name,
        "event": event,
        "kind": kind,
        "matcher": matcher,
        "url": url or f"http://localhost:8080/hooks/{name}",
        "command": line and _literal(line),
        "can_block": events.takes_exit_2(event),
        "has_tool": event in _TOOL_EVENTS,
        "runtime": Path(os.path.relpath(installation.folder, folder)).as_posix(),
    }
    files = {"recipe.yml": "recipe.yml"}
    if line:
        files |= {"recipe.py": "command.py", ".gitignore": "gitignore"}
    elif kind == "command":
        files |= {"recipe.py": "recipe.py", test: "test.py", ".gitignore": "gitignore"}
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "files"),
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    return {
        folder / file: templates.get_template(f"{template}.jinja").render(values)
        for file, template in files.items()
    }


def _literal(text: str) -> str:
    """Return a Python string, in the quotes that formatters choose."""
    return repr(text) if text.count('"') > text.count("'") else json.dumps(text, ensure_ascii=False)


def _check(installation: Installation, name: str, event: str, kind: str, matcher: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,63}", name):
        raise UsageError(f"{name!r} cannot name a recipe. Use lowercase letters, digits, - and _.")
    if name in Catalogue.bundled().recipes:
        raise UsageError(f"{name} is one of hookgen's recipes. Choose another name.")
    known(event, events.EVENTS, "event")
    if fault := own.refusal(event, kind):
        raise UsageError(fault)
    if matcher and not events.EVENTS[event].takes_matcher:
        raise UsageError(f"{event} takes no matcher.")
    if (installation.own_folder / name).exists():
        raise HookgenError(f"{paths.shown(installation.own_folder / name)} exists already.")
