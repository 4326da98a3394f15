"""What `hookgen doctor` says about `rewrite`."""

from __future__ import annotations

from recipes._runtime import BadInput, Event, Options
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes._shell.diagnose import is_installed
from recipes.rewrite.rules import RewriteRule

_EXAMPLE = '{"command": "git commit", "add_args": ["-S"]}'


def report(event: Event, options: Options) -> list[Diagnosis]:
    if not options["rules"]:
        fix = f"Add one to rewrite.rules in .claude/hookgen.json, such as {_EXAMPLE}"
        return [diagnosis("note", "rewrite has no rules yet.", fix)]
    found = []
    for entry in options["rules"]:
        try:
            rule = RewriteRule(entry)
        except BadInput as error:
            found.append(diagnosis("error", str(error), f"Follow {_EXAMPLE}"))
            continue
        for program in rule.replacement[:1]:
            if not is_installed(program, event.project):
                problem = f"rewrite swaps in {program}, which is not found."
                fix = "Install it, or remove the rule."
                found.append(diagnosis("warning", problem, fix))
    return found
