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
        for program in rule.replacement[:1]:
            path = os.path.join(event.project, program) if "/" in program else program
            if not shutil.which(path):
                problem = f"rewrite swaps in {program}, which is not found."
                fix = "Install it, or remove the rule."
                found.append({"level": "warning", "problem": problem, "fix": fix})
    return found
