"""What `hookgen doctor` says about a recipe's checks. Nothing is run."""

from __future__ import annotations

import os

from recipes._checks import steps
from recipes._checks.check import CannotRun, Check
from recipes._shell import ParseError, calls
from recipes._shell.diagnose import is_shell_word


def finding(level: str, problem: str, fix: str) -> dict[str, str]:
    return {"level": level, "problem": problem, "fix": fix}


def findings(check: Check, recipe: str, budget: float) -> list[dict[str, str]]:
    change = f"change {recipe}.checks.{check.name} in .claude/hookgen.json"
    subject = f"The check {check.title}"
    if not check.shown.strip():
        return [finding("warning", f"The check {check.name} has no `run`.", f"Add one: {change}")]
    if until := check.dormancy():
        return [finding("note", f"{subject} is dormant {until}.", f"To run it anyway, {change}")]
    if not os.path.isdir(check.folder):
        return [finding("warning", f"{subject} has no folder to run in.", f"Make it, or {change}")]
    try:
        steps.of(check.run, [])
    except CannotRun as error:
        return [finding("warning", f"{subject} cannot run: {error}", f"Correct it: {change}")]
    program = _program(check)
    if program and not check.find(program):
        problem = f"{subject} cannot run: {program} is not installed."
        return [finding("warning", problem, f"Install {program}, or {change}")]
    if check.timeout > budget:
        problem = f"{subject} may take {check.timeout:g} s, but {recipe} ends at {budget:g} s."
        return [finding("warning", problem, f"Lower its timeout: {change}")]
    return []


def _program(check: Check) -> str:
    """The program that the check starts first, where that is known without running it."""
    if "PATH" in check.env or "PATH=" in check.shown:
        return ""
    try:
        first = calls.of(check.shown)[:1]
    except ParseError:
        return ""
    for call in first:
        if (word := call.words[0].literal) and not is_shell_word(word):
            return call.program
    return ""
