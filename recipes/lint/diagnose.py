"""Finds the linters that the project calls for and the hook cannot start."""

from __future__ import annotations

from recipes._runtime import Event, Options
from recipes._tools import diagnose
from recipes.lint import choice
from recipes.lint.linter import Linter


def report(event: Event, options: Options) -> list[dict[str, str]]:
    return diagnose.missing(event, options, Linter, choice.choose)
