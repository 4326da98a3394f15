"""Judges the files that a prompt mentions as `@path`. The agent reads them with no tool call."""

from __future__ import annotations

import os
import re
import shlex

from recipes._runtime import Decision, Event, Options
from recipes.guard import judging, planning

SEND_ANYWAY = "#send-anyway"
# As Claude Code finds them: a name in quotes, or one that ends at its last letter or digit.
_MENTION = r'(?<![^\s。、？！])@(?:"([^"\n]{1,4096})"|(\S{0,4095}[A-Za-z0-9_]))'  # noqa: RUF001


def judge(event: Event, options: Options) -> Decision | None:
    if event.is_wake_up or SEND_ANYWAY in event.prompt.split():
        return None
    about_reads = [rule for rule in options["rules"] if rule.get("reads")]
    for name in dict.fromkeys(map("".join, re.findall(_MENTION, event.prompt))):
        # `#L10-20` chooses lines.
        path = os.path.join(event.cwd, os.path.expanduser(name.partition("#")[0]))
        if not os.path.isfile(path):
            continue
        call = planning.trial_call(event, "Read", {"file_path": path})
        answer = judging.Judgement(call, {**options, "rules": about_reads}).answer
        if answer.verdict and answer.rule != "bad-config":
            what = (
                "holds secrets" if answer.rule == "secret-read" else "a house rule forbids reading"
            )
            reason = (
                f"@{name} would send the model a file that {what}, so the prompt was not sent. "
                f"To send it anyway, add {SEND_ANYWAY} to the prompt. To allow this file "
                f"from now on, run: hookgen allow {shlex.quote(shlex.join(['cat', name]))} "
                f"(hookgen guard: {answer.rule})"
            )
            return Decision("block", reason, rule=answer.rule)
    return None
