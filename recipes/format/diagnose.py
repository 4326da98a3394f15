"""Finds the formatters that the project calls for and the hook cannot start."""

from __future__ import annotations

import os

from recipes._runtime import Event, Options, patterns, process
from recipes.format import choice, folders, outcome
from recipes.format import source as sources
from recipes.format.formatter import USUAL, Formatter

MAX_SAMPLES = 200


def report(event: Event, options: Options) -> list[dict[str, str]]:
    project = os.path.realpath(event.project)
    anywhere = sources.Source(os.path.join(project, "any"), project)
    commands = options.get("formatters", {})
    needed = [(choice.configured(commands[pattern], anywhere), pattern) for pattern in commands]
    for name in _samples(project):
        source = sources.of(os.path.join(project, name), event, options)
        formatter = source and choice.choose(source, event, options)
        if formatter:
            needed.append((formatter, name))
    problems: dict[str, dict[str, str]] = {}
    for formatter, example in needed:
        if not formatter.program:
            problems.setdefault(formatter.name, _problem(formatter, example))
    return list(problems.values())


def _problem(formatter: Formatter, example: str) -> dict[str, str]:
    is_usual = formatter.basis == USUAL
    return {
        "level": "note" if is_usual else "warning",
        "problem": f"{formatter.name}, the {'usual ' * is_usual}formatter for {example}, "
        "is not installed",
        "fix": outcome.remedy(formatter),
    }


def _samples(project: str) -> list[str]:
    """One file of each type from each folder near the root, where packages lie."""
    listed = process.git(project, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = _near_the_root(project) if listed is None else listed.split("\0")[:-1]
    kinds: dict[tuple[str, ...], str] = {}
    for name in names:
        kinds.setdefault((os.path.splitext(name)[1], *name.split("/")[:-1][:2]), name)
    places = folders.knowledge("places")
    skipped = [f"{folder}/" for folder in places["foreign"] + places["aside"]]
    own = (name for name in kinds.values() if not patterns.matches(skipped, name))
    return sorted(own, key=lambda name: name.count("/"))[:MAX_SAMPLES]


def _near_the_root(project: str) -> list[str]:
    from glob import escape, glob

    found = (file for depth in ("*", "*/*", "*/*/*") for file in glob(f"{escape(project)}/{depth}"))
    return [folders.relative(file, project) for file in found]
