"""What `hookgen doctor` says about a recipe's checks. Nothing is run."""

from __future__ import annotations

import os
import re

from recipes import _tools
from recipes._checks.check import Check

# Only a command that starts with a plain program name says, without a shell, what it needs.
_PROGRAM = re.compile(r"\s*(?:\w+=[^\s'\"$`]*\s+)*([\w./+-]+)(?:\s|$)")
_SHELL_WORDS = (
    *("cd", "echo", "exit", "export", "set", "test", "true", "false", "exec", "command", "eval"),
    *(".", "source", "if", "for", "while", "case", "time", "trap", "ulimit", "umask", "unset"),
)


def finding(level: str, problem: str, fix: str) -> dict[str, str]:
    return {"level": level, "problem": problem, "fix": fix}


def findings(check: Check, recipe: str, budget: float) -> list[dict[str, str]]:
    change = f"change {recipe}.checks.{check.name} in .claude/hookgen.json"
    subject = f"The check {check.title}"
    if not check.shown.strip():
        return [finding("warning", f"The check {check.name} has no `run`.", f"Add one: {change}")]
    if lacking := check.lacks():
        problem = f"{subject} is dormant until the project has {lacking}."
        return [finding("note", problem, f"Add that, or {change}")]
    if not os.path.isdir(check.folder):
        return [finding("warning", f"{subject} has no folder to run in.", f"Make it, or {change}")]
    program = _program(check)
    if program and not _tools.find(program, check.folder, check.project):
        problem = f"{subject} cannot run: {program} is not installed."
        return [finding("warning", problem, f"Install {program}, or {change}")]
    if check.timeout > budget:
        problem = f"{subject} may take {check.timeout:g} s, but {recipe} ends at {budget:g} s."
        return [finding("warning", problem, f"Lower its timeout: {change}")]
    return []


def _program(check: Check) -> str:
    if "PATH" in check.env or "PATH=" in check.shown:
        return ""
    if not isinstance(check.run, str):
        return check.run[0]
    found = _PROGRAM.match(check.run)
    return found[1] if found and found[1] not in _SHELL_WORDS else ""
