"""Finds the formatters that the project calls for and the hook cannot start."""

from __future__ import annotations

from recipes._runtime import Event, Options
from recipes._tools import diagnose
from recipes.format import choice
from recipes.format.formatter import Formatter


def report(event: Event, options: Options) -> list[dict[str, str]]:
    return diagnose.missing(event, options, Formatter, choice.choose)
