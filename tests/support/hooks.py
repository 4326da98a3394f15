"""Starts wired hooks as the client does, and reads their answers."""

import json
import re
import subprocess
from dataclasses import dataclass, replace

from hookgen.agents import launcher
from recipes._runtime.agents import claude
from tests.support.template import ROOT

PAYLOADS = ROOT / "tests" / "data" / "payloads"


@dataclass
class Answer:
    status: int = 0
    stdout: str = ""
    stderr: str = ""

    @property
    def json(self):
        return json.loads(self.stdout) if self.stdout else {}

    @property
    def specific(self):
        return self.json.get("hookSpecificOutput", {})

    @property
    def silent(self):
        return (self.status, self.stdout, self.stderr) == (0, "", "")

    @property
    def decision(self):
        """deny, ask, allow or block; empty when there is none."""
        behavior = self.specific.get("decision", {}).get("behavior")
        return self.specific.get("permissionDecision") or behavior or self.json.get("decision", "")

    @property
    def reason(self):
        return self.specific.get("permissionDecisionReason") or self.json.get("reason", "")

    @property
    def context(self):
        """What Claude is told. At Stop, any context sends it back to work."""
        return self.specific.get("additionalContext", "")

    @property
    def message(self):
        """What the user is told."""
        return self.json.get("systemMessage", "")


def captured(name):
    """A payload that the real client sent, by file name without `.json`."""
    return json.loads((PAYLOADS / f"{name}.json").read_text())


def handlers_for(settings, event, payload):
    subject = payload.get(claude.MATCHED_FIELD.get(event, "tool_name"))
    for group in settings.get("hooks", {}).get(event, []):
        matcher = group.get("matcher")
        if not matcher or not isinstance(subject, str) or claude.matches(matcher, subject):
            yield from (handler for handler in group["hooks"] if handler["type"] == "command")


def argv(handler, env):
    """What the client starts for a command handler."""
    if "args" not in handler:
        return ["/bin/sh", "-c", handler["command"]]
    words = [handler["command"], *handler["args"]]
    return [re.sub(r"\$\{(CLAUDE_\w+)\}", lambda name: env[name[1]], word) for word in words]


def changed(handler, **fields):
    """A handler of ours with other fields of its `Launch`, such as `event` or `own`."""
    return {**handler, **replace(launcher.parse(handler), **fields).fields()}


def start(handler, stdin, cwd, env, wrapper=()):
    words = [*wrapper, *argv(handler, env)]
    done = subprocess.run(words, input=stdin, cwd=cwd, env=env, capture_output=True, timeout=120)
    return Answer(done.returncode, done.stdout.decode(), done.stderr.decode())
