"""Finds, for `hookgen doctor`, the tools that a project calls for and does not have."""

from __future__ import annotations

import os
from collections.abc import Callable
from glob import escape, glob

from recipes._runtime import Event, Options, patterns, process
from recipes._tools import signs
from recipes._tools import source as sources
from recipes._tools.source import Source
from recipes._tools.tool import Tool

MAX_SAMPLES = 200


def missing(
    event: Event,
    options: Options,
    commands: dict[str, list[str]],
    configured: Callable[[list[str], Source], Tool],
    choose: Callable[[Source, Event, Options], Tool | None],
) -> list[dict[str, str]]:
    """Among the configured `commands`, and the tools that `choose` picks for sample files."""
    project = os.path.realpath(event.project)
    at_top = Source(os.path.join(project, "any"), project)
    needed: list[tuple[Tool | None, str]] = [
        (configured(command, at_top), pattern) for pattern, command in commands.items()
    ]
    for source in _samples(project, event, options["exclude"]):
        needed.append((choose(source, event, options), source.name))
    problems: dict[str, dict[str, str]] = {}
    for tool, example in needed:
        if tool and not tool.program and tool.name not in problems:
            role = f"usual {tool.role}" if tool.is_optional else tool.role
            problems[tool.name] = {
                "level": "note" if tool.is_optional else "warning",
                "problem": f"{tool.name}, the {role} for {example}, is not installed",
                "fix": tool.remedy,
            }
    return list(problems.values())


def _samples(project: str, event: Event, excluded: list[str]) -> list[Source]:
    """One file of each type from each folder near the root, where packages lie."""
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
