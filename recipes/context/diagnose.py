"""What `hookgen doctor` says about `context`. No command is run."""

from __future__ import annotations

from recipes._runtime import BadInput, Event, Options
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes._shell.diagnose import first_program, is_installed
from recipes.context import ContextCommand, ticket


def report(event: Event, options: Options) -> list[Diagnosis]:
    found = []
    try:
        ticket("", options.get("ticket", ""))
    except BadInput as error:
        found.append(diagnosis("error", str(error), "Fix it, or remove it."))
    for command in map(ContextCommand, options["commands"]):
        program = first_program(command.line)
        if program and not is_installed(program, event.project):
            problem = f"context.commands runs {program}, which is not found."
            fix = "Install it, or remove the command."
            found.append(diagnosis("warning", problem, fix))
    return found
