"""What `hookgen doctor` says about `context`. No command is run."""

from __future__ import annotations

import os
import re
import shutil

from recipes._runtime import BadInput, Event, Options
from recipes._shell.diagnose import is_shell_word
from recipes.context import ContextCommand, ticket


def report(event: Event, options: Options) -> list[dict[str, str]]:
    found = []
    try:
        ticket("", options.get("ticket", ""))
    except BadInput as error:
        found.append({"level": "error", "problem": str(error), "fix": "Fix it, or remove it."})
    for command in map(ContextCommand, options["commands"]):
        if program := _missing_program(command.line, event.project):
            problem = f"context.commands runs {program}, which is not found."
            fix = "Install it, or remove the command."
            found.append({"level": "warning", "problem": problem, "fix": fix})
    return found


def _missing_program(line: str, project: str) -> str:
    """The line's first word, if it is plainly the name of a program that is not there."""
    first = re.match(r"\s*([\w./-]+)(?:\s|$)", line)
    if not first or is_shell_word(first[1]):
        return ""
    program = os.path.join(project, first[1]) if "/" in first[1] else first[1]
    return "" if shutil.which(program) else first[1]
