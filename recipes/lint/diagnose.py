"""Finds the linters that the project calls for and the hook cannot start."""

from recipes._runtime import Event, Options
from recipes._runtime.diagnose import Diagnosis
from recipes._tools import diagnose
from recipes.lint import Linting, choose


def report(event: Event, options: Options) -> list[Diagnosis]:
    return diagnose.missing(Linting(event, options), choose)
