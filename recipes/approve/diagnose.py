"""What `hookgen doctor` says about `approve`."""

from __future__ import annotations

from recipes._runtime import Event, Options
from recipes._runtime.diagnose import Diagnosis, diagnosis
from recipes.approve import Entries


def report(event: Event, options: Options) -> list[Diagnosis]:
    if not (options["tools"] or options["commands"]):
        fix = 'Add to .claude/hookgen.json, for example: "approve": {"commands": ["npm test"]}'
        return [diagnosis("note", "approve has nothing on its list yet.", fix)]
    fix = 'Name one tool, such as "ExitPlanMode", or one command, such as "npm test".'
    return [diagnosis("error", text, fix) for text in Entries(options).problems]
