"""What `hookgen doctor` says about a recipe's checks. Nothing is run."""

from __future__ import annotations

import os

from recipes._checks import steps
from recipes._checks.check import CannotRun, Check
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes._shell.diagnose import first_program


def of_check(check: Check, recipe: str, budget: float) -> list[Diagnosis]:
    change = f"change {recipe}.checks.{check.name} in .claude/hookgen.json"
    subject = f"The check {check.title}"
    if not check.shown.strip():
        return [diagnosis("warning", f"The check {check.name} has no `run`.", f"Add one: {change}")]
    if until := check.dormancy():
        return [diagnosis("note", f"{subject} is dormant {until}.", f"To run it anyway, {change}")]
    if not os.path.isdir(check.folder):
        problem = f"{subject} has no folder to run in."
        return [diagnosis("warning", problem, f"Create the folder, or {change}")]
    try:
        steps.of(check.run, [])
    except CannotRun as error:
        return [diagnosis("warning", f"{subject} cannot run: {error}", f"Correct it: {change}")]
    program = "" if "PATH" in check.env else first_program(check.shown)
    if program and not check.find(program):
        problem = f"{subject} cannot run: {program} is not installed."
        return [diagnosis("warning", problem, f"Install {program}, or {change}")]
    if check.timeout > budget:
        problem = f"{subject} may take {check.timeout:g} s, but {recipe} ends at {budget:g} s."
        return [diagnosis("warning", problem, f"Lower its timeout: {change}")]
    return []
