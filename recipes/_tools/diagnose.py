"""Finds, for `hookgen doctor`, the tools that a project calls for and does not have."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from recipes._languages import TABLES
from recipes._runtime import Options, patterns
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes._runtime.git import files
from recipes._tools import source as sources
from recipes._tools.runner import Runner
from recipes._tools.source import Source
from recipes._tools.tool import Tool, configured

MAX_SAMPLES = 200


def missing(runner: Runner, choose: Callable[[Source, Options], Tool | None]) -> list[Diagnosis]:
    """Look among the configured commands, and the tools that `choose` picks for sample files."""
    event, options = runner.event, runner.options
    project = os.path.realpath(event.project)
    at_top = Source(os.path.join(project, "any"), project, event)
    needed: dict[str, Tool | None] = {}
    for pattern, command in options[f"{runner.role}s"].items():
        needed[pattern] = configured(command, at_top)
    for name in _samples(Path(project)):
        if source := sources.of(os.path.join(project, name), event, options["exclude"]):
            needed[name] = choose(source, options)
    problems: dict[str, Diagnosis] = {}
    for example, tool in needed.items():
        if tool and not tool.program:
            problem = f"{tool.name}, the {runner.role} for {example}, is not installed"
            problems.setdefault(tool.name, diagnosis("warning", problem, runner.remedy(tool)))
    return list(problems.values())


def _samples(project: Path) -> list[str]:
    """Return one file of each type from each of the top two levels of folders."""
    near = (file for depth in ("*", "*/*", "*/*/*") for file in project.glob(depth))
    outside_git = (file.relative_to(project).as_posix() for file in near)
    kinds: dict[tuple[str, ...], str] = {}
    for name in files.not_ignored(str(project)) or outside_git:
        kinds.setdefault((os.path.splitext(name)[1], *name.split("/")[:-1][:2]), name)
    skipped = [f"{folder}/" for folder in TABLES.layout.foreign + TABLES.layout.aside]
    kept = (name for name in kinds.values() if not patterns.matches(skipped, name))
    return sorted(kept, key=lambda name: name.count("/"))[:MAX_SAMPLES]
