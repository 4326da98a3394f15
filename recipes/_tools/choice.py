"""Works out which of a table's tools a project uses for a file."""

from __future__ import annotations

import os
import re
from functools import cache

from recipes._runtime import Event, Json, patterns
from recipes._tools import signs
from recipes._tools.source import Source


def configured(command: list[str]) -> Json:
    """A table's entry for a command from the configuration."""
    has_file = any("{file}" in word for word in command[1:])
    return {"command": command if has_file else [*command, "{file}"], "configured": True}


@cache
def language(path: str) -> str:
    name = os.path.basename(path)
    first_line = "" if "." in name else signs.text(path).partition("\n")[0]
    for key, entry in signs.knowledge("languages").items():
        if patterns.matches(entry["files"], name):
            return key
        if first_line[:2] == "#!" and re.search(entry.get("shebang", "(?!)"), first_line):
            return key
    return ""


def shown(entries: Json, chain: list[str]) -> tuple[str, str, bool] | None:
    """The tool that the nearest folder shows, its folder, and whether it has more than a hint.

    In one folder a sign beats a hint, and then the table's order decides. A tool gives way to
    those in its `yields_to` even if their signs are further up.
    """
    for depth, folder in enumerate(chain):
        for strength in ("signs", "hints"):
            for name, entry in entries.items():
                if signs.nearest([folder], entry.get(strength, {})):
                    for other in (*entry.get("yields_to", ()), name):
                        wanted = entries.get(other, {}).get("signs", {})
                        if sign := signs.nearest(chain[depth:], wanted):
                            return other, sign.folder, True
                    return name, folder, False
    return None


def was_chosen(language: str, source: Source, event: Event) -> bool:
    """Whether `init` was given this language. That holds for no submodule or other repository."""
    return (
        event.config.get("scope") in ("project", "local")
        and language in event.config.get("languages", [])
        and source.project in source.chain
    )
