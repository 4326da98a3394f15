"""What `hookgen doctor` says about `rewrite`."""

from __future__ import annotations

import os
import shutil

from recipes._runtime import BadInput, Event, Options
from recipes.rewrite.rules import Rule

_EXAMPLE = '{"command": "git commit", "add_args": ["-S"]}'


def report(event: Event, options: Options) -> list[dict[str, str]]:
    if not options["rules"]:
        fix = f"Add one to rewrite.rules in .claude/hookgen.json, such as {_EXAMPLE}"
        return [{"level": "note", "problem": "rewrite has no rules yet.", "fix": fix}]
    found = []
    for entry in options["rules"]:
        try:
            rule = Rule(entry)
        except BadInput as error:
            found.append({"level": "error", "problem": str(error), "fix": f"Follow {_EXAMPLE}"})
            continue
        if rule.replacement and not _is_installed(rule.replacement[0], event.project):
            problem = f"rewrite swaps in {rule.replacement[0]}, which is not found."
            fix = "Install it, or remove the rule."
            found.append({"level": "warning", "problem": problem, "fix": fix})
    return found


def _is_installed(program: str, project: str) -> bool:
    return bool(shutil.which(os.path.join(project, program) if "/" in program else program))
