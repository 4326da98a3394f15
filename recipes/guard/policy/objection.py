"""One reason to stop a call, and the narrowest exception that removes it."""

from __future__ import annotations

import os

from recipes._runtime import Decision, state
from recipes.guard.effects.shell import Process, readable
from recipes.guard.policy.places import Places

# An exception to one of these would let Claude make further exceptions.
_NEVER_ALLOWED = ("hooks-off", "self-allow")
_LONGEST_PATH = 4096
_LONGEST_COMMAND = 2000


class Objection:
    """A rule's answer, with the absolute path or the command that met the rule, if there is one.

    rule: the rule's name in `guard.allow`. House rules with no id share theirs in the answer.
    """

    def __init__(self, answer: Decision, rule: str, path: str, call: Process | None) -> None:
        self.answer = answer
        self.rule = rule
        self.path = path
        self.call = call

    @property
    def can_be_allowed(self) -> bool:
        return self.rule not in _NEVER_ALLOWED

    def exception(self, places: Places) -> dict[str, str]:
        """Return the entry of `guard.allow` that covers this objection."""
        if self.path:
            path = places.relative(self.path) or self.path.replace(places.home + os.sep, "~/", 1)
            return {"rule": self.rule, "path": readable(path.replace(os.sep, "/"), _LONGEST_PATH)}
        if self.call and places.event.kind == "shell":
            return {"rule": self.rule, "command": _without_secrets(self.call.text())}
        if places.event.command:
            return {"rule": self.rule, "command": _without_secrets(places.event.command)}
        return {"rule": self.rule, "tool": places.event.tool}


def _without_secrets(command: str) -> str:
    """An exception is stored and may be committed. A short checksum stands for what is hidden."""
    from recipes._credentials import redaction

    line = readable(command, len(command))
    shown = redaction.text(line, keep=_LONGEST_COMMAND)
    return line if shown == line else f"{shown} #{state.key(line)[:4]}"
