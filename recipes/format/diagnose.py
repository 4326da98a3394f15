"""Finds the formatters that the project calls for and the hook cannot start."""

from recipes._runtime import Event, Options
from recipes._runtime.diagnose import Diagnosis
from recipes._tools import diagnose
from recipes.format.work import Formatting, choose


def report(event: Event, options: Options) -> list[Diagnosis]:
    return diagnose.missing(Formatting(event, options), choose)
