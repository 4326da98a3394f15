"""What `hookgen doctor` says about the gate."""

from __future__ import annotations

from recipes._checks.check import Check
from recipes._checks.diagnose import of_check
from recipes._runtime import Event, Options
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes.gate import chosen


def report(event: Event, options: Options) -> list[Diagnosis]:
    entries = chosen.entries(event, options)
    checks = [Check(name, entry, event.project) for name, entry in entries.items()]
    found = [item for check in checks for item in of_check(check, "gate", chosen.BUDGET_SECONDS)]
    if not checks:
        fix = "Add one under gate.checks in .claude/hookgen.json, or run: hookgen init"
        found.append(diagnosis("note", "The gate has no check to run here.", fix))
    return found + _unknown_names(event, options) + _not_before_commits(event, options)


def _unknown_names(event: Event, options: Options) -> list[Diagnosis]:
    known = {*options["checks"], *chosen.usual(event)}
    found = []
    for option in ("before_commit", "off"):
        for name in options[option]:
            if name not in known:
                problem = f"gate.{option} names {name}, which is not a check."
                found.append(diagnosis("warning", problem, "Correct the name."))
    return found


def _not_before_commits(event: Event, options: Options) -> list[Diagnosis]:
    steps = event.config["dispatch"].get("PreToolUse", ())
    if not options["before_commit"] or any(step["recipe"] == "gate" for step in steps):
        return []
    problem = "gate.before_commit is set, but the gate does not run before commits."
    return [diagnosis("warning", problem, "Run: hookgen init --data gate_commit=true")]
