"""What `hookgen doctor` says about the background checks."""

from __future__ import annotations

from recipes._checks.check import Check
from recipes._checks.diagnose import of_check
from recipes._runtime import Event, Options
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes.background.stop import BUDGET_SECONDS, entries


def report(event: Event, options: Options) -> list[Diagnosis]:
    checks = [Check(*item, event.project) for item in entries(event, options).items()]
    if not checks:
        fix = "Set background.command in .claude/hookgen.json"
        return [diagnosis("note", "There is no check to run in the background yet.", fix)]
    return [item for check in checks for item in of_check(check, "background", BUDGET_SECONDS)]
