"""What `hookgen doctor` says about the background checks."""

from __future__ import annotations

from recipes._checks.check import Check
from recipes._checks.diagnose import finding, findings
from recipes._runtime import Event, Options
from recipes.background.stop import BUDGET_SECONDS, entries


def report(event: Event, options: Options) -> list[dict[str, str]]:
    checks = [Check(*item, event.project) for item in entries(event, options).items()]
    if not checks:
        fix = "Set background.command in .claude/hookgen.json"
        return [finding("note", "There is no check to run in the background yet.", fix)]
    return [item for check in checks for item in findings(check, "background", BUDGET_SECONDS)]
