"""Judges the files that a prompt mentions as `@path`. The agent reads them with no tool call."""

from __future__ import annotations

import os
import re

from recipes._runtime import Decision, Event, Options
from recipes.guard import judging
from recipes.guard.effects.plan import CallPlan, Effect

SEND_ANYWAY = "#send-anyway"
# As Claude Code finds them: a name in quotes, or one that ends at its last letter or digit.
_MENTION = r'(?<![^\s。、？！])@(?:"([^"\n]{1,4096})"|(\S{0,4095}[A-Za-z0-9_]))'  # noqa: RUF001


def judge(event: Event, options: Options) -> Decision | None:
    if event.is_wake_up or SEND_ANYWAY in event.prompt.split():
        return None
    for name in dict.fromkeys(map("".join, re.findall(_MENTION, event.prompt))):
        # `#L10-20` chooses lines.
        path = os.path.join(event.cwd, os.path.expanduser(name.partition("#")[0]))
        if not os.path.isfile(path):
            continue
        plan = CallPlan()
        plan.effects.append(Effect("read", path, is_pattern=False))
        if answer := judging.judge(plan, event, {**options, "rules": []})[0]:
            reason = (
                f"@{name} would send a file that holds secrets to the model, so the prompt was "
                f"not sent. To send it all the same, add {SEND_ANYWAY} to the prompt. To allow "
                "this file for good, list it under guard.except in .claude/hookgen.local.json. "
                f"(hookgen guard: {answer.rule})"
            )
            return Decision("block", reason, rule=answer.rule)
    return None
