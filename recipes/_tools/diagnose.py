"""Finds, for `hookgen doctor`, the tools that a project calls for and does not have."""

from __future__ import annotations

import os
from glob import escape, glob

from recipes._runtime import Event, patterns, process
from recipes._tools import signs
from recipes._tools import source as sources
from recipes._tools.source import Source
from recipes._tools.tool import Tool

MAX_SAMPLES = 200


def missing(tool: Tool, example: str, is_usual: bool = False) -> dict[str, str]:
    role = f"usual {tool.role}" if is_usual else tool.role
    return {
        "level": "note" if is_usual else "warning",
        "problem": f"{tool.name}, the {role} for {example}, is not installed",
        "fix": tool.remedy,
    }


def anywhere(event: Event) -> Source:
    """A stand-in for a file at the project's top."""
    project = os.path.realpath(event.project)
    return Source(os.path.join(project, "any"), project)


def samples(event: Event, excluded: list[str]) -> list[Source]:
    """One file of each type from each folder near the root, where packages lie."""
    project = os.path.realpath(event.project)
    listed = process.git(project, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = _near_the_root(project) if listed is None else listed.split("\0")[:-1]
    kinds: dict[tuple[str, ...], str] = {}
    for name in names:
        kinds.setdefault((os.path.splitext(name)[1], *name.split("/")[:-1][:2]), name)
    places = signs.knowledge("places")
    skipped = [f"{folder}/" for folder in places["foreign"] + places["aside"]]
    kept = (name for name in kinds.values() if not patterns.matches(skipped, name))
    nearest = sorted(kept, key=lambda name: name.count("/"))[:MAX_SAMPLES]
    found = (sources.of(os.path.join(project, name), event, excluded) for name in nearest)
    return [source for source in found if source]


def _near_the_root(project: str) -> list[str]:
    found = (file for depth in ("*", "*/*", "*/*/*") for file in glob(f"{escape(project)}/{depth}"))
    return [signs.relative(file, project) for file in found]
