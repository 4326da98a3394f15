"""What `hookgen doctor` says about `approve`."""

from __future__ import annotations

from recipes._runtime import Event, Options
from recipes.approve import Entries


def report(event: Event, options: Options) -> list[dict[str, str]]:
    if not (options["tools"] or options["commands"]):
        fix = 'Add to .claude/hookgen.json, for example: "approve": {"commands": ["npm test"]}'
        return [{"level": "note", "problem": "approve has nothing on its list yet.", "fix": fix}]
    fix = 'Name one tool, such as "ExitPlanMode", or one command, such as "npm test".'
    return [{"level": "error", "problem": text, "fix": fix} for text in Entries(options).problems]
