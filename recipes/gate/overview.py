"""`check --list`: what each check runs, where it comes from, and how to change it."""

from __future__ import annotations

import os

from recipes._checks.check import Check, shown
from recipes._runtime import BadInput, Event, Json, Options, config
from recipes._runtime.text import printable
from recipes.gate import chosen

_FILE = ".claude/hookgen.json"
_LABELS = ("command", "whole", "fix", "folder", "paths", "settings", "origin", "change")


def rows(event: Event, options: Options) -> list[Json]:
    found = []
    for name, entry in chosen.entries(event, {**options, "off": []}).items():
        check = Check(name, entry, event.project)
        files = _files_that_set(event, name)
        state = f"dormant {until}" if (until := check.dormancy()) else "on"
        if state == "on" and check.backs_up:
            state = f"on where {check.backs_up} does not pass"
        source = "detected by init" if name in options["checks"] else "the language's usual check"
        origin = next((file for file, entry in reversed(files.items()) if "run" in entry), "")
        row = {
            "name": name,
            "state": "off" if name in options["off"] else state,
            "command": check.shown,
            "whole": shown(check.whole_command) if check.whole_command != check.run else "",
            "fix": shown(check.fix),
            "folder": check.place,
            "paths": check.paths,
            "settings": check.settings,
            "origin": entry.get("origin", origin or source),
            "change": f"set gate.checks.{name} in {[_FILE, *files][-1]}, or list it in gate.off",
        }
        found.append(row)
    return found


def text(listed: list[Json]) -> str:
    lines = []
    for row in listed:
        lines.append(row["name"] + ("" if row["state"] == "on" else f" ({row['state']})"))
        values = {**row, "paths": row["paths"] or "all files"}
        for label in filter(values.get, _LABELS):
            value = values[label]
            lines.append(f"  {label:9}{value if isinstance(value, str) else ' '.join(value)}")
    none = f"There is no check. Add one under gate.checks in {_FILE}."
    return "\n".join(map(printable, lines)) or none


def _files_that_set(event: Event, name: str) -> dict[str, Json]:
    found = {}
    for file in config.layer_files(event.project):
        try:
            entry = config.read(file)["gate"]["checks"][name]
        except (BadInput, KeyError, TypeError):
            continue
        if isinstance(entry, dict):
            found[file.removeprefix(event.project + os.sep)] = entry
    return found
