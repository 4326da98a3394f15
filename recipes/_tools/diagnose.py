"""Finds, for `hookgen doctor`, the tools that a project calls for and does not have."""

from __future__ import annotations

import os
from collections.abc import Callable
from glob import escape, glob

from recipes._runtime import Event, Options, patterns
from recipes._runtime.git import files
from recipes._tools import choice, signs, tables
from recipes._tools import source as sources
from recipes._tools.source import Source
from recipes._tools.tool import Tool

MAX_SAMPLES = 200


def missing(
    event: Event,
    options: Options,
    kind: type[Tool],
    choose: Callable[[Source, Event, Options], Tool | None],
) -> list[dict[str, str]]:
    """Look among the configured commands, and the tools that `choose` picks for sample files."""
    project = os.path.realpath(event.project)
    at_top = Source(os.path.join(project, "any"), project, event)
    needed: list[tuple[Tool | None, str]] = []
    for pattern, command in options[f"{kind.role}s"].items():
        needed.append((kind(choice.configured(command), project, at_top), pattern))
    for source in _samples(project, event, options["exclude"]):
        needed.append((choose(source, event, options), source.name))
    problems: dict[str, dict[str, str]] = {}
    for tool, example in needed:
        if tool and not tool.program and tool.name not in problems:
            problem = f"{tool.name}, the {tool.role} for {example}, is not installed"
            problems[tool.name] = {"level": "warning", "problem": problem, "fix": tool.remedy}
    return list(problems.values())


def _samples(project: str, event: Event, excluded: list[str]) -> list[Source]:
    """Return one file of each type from each folder near the root, where packages lie."""
    kinds: dict[tuple[str, ...], str] = {}
    for name in files.not_ignored(project) or _near_the_root(project):
        kinds.setdefault((os.path.splitext(name)[1], *name.split("/")[:-1][:2]), name)
    skipped = [f"{folder}/" for folder in tables.FOREIGN_FOLDERS + tables.SIDE_FOLDERS]
    kept = (name for name in kinds.values() if not patterns.matches(skipped, name))
    nearest = sorted(kept, key=lambda name: name.count("/"))[:MAX_SAMPLES]
    found = (sources.of(os.path.join(project, name), event, excluded) for name in nearest)
    return [source for source in found if source]


def _near_the_root(project: str) -> list[str]:
    found = (file for depth in ("*", "*/*", "*/*/*") for file in glob(f"{escape(project)}/{depth}"))
    return [signs.relative(file, project) for file in found]
