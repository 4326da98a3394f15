"""Finds the formatters that the project calls for and the hook cannot start."""

from __future__ import annotations

from recipes._runtime import Event, Options
from recipes._tools import diagnose
from recipes.format import choice
from recipes.format.formatter import USUAL, Formatter


def report(event: Event, options: Options) -> list[dict[str, str]]:
    needed: list[tuple[Formatter | None, str]] = [
        (choice.configured(command, diagnose.anywhere(event)), pattern)
        for pattern, command in options["formatters"].items()
    ]
    for source in diagnose.samples(event, options["exclude"]):
        needed.append((choice.choose(source, event, options), source.name))
    problems: dict[str, dict[str, str]] = {}
    for tool, example in needed:
        if tool and not tool.program:
            problems.setdefault(tool.name, diagnose.missing(tool, example, tool.basis == USUAL))
    return list(problems.values())
