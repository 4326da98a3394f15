"""Plays a recipe's live probe through a real agent, with the project's own handlers."""

import json
import shlex
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

from hookgen.agents import claude, known, launcher
from hookgen.agents.agent import HookGroups, Json
from hookgen.live import stage
from hookgen.live.client import Client
from hookgen.live.codex import FILLS_THE_CONTEXT, Codex
from hookgen.live.copilot import Copilot
from hookgen.live.driver import Driver, Transcript
from hookgen.live.gemini import Gemini
from hookgen.live.model import Reply, ScriptedModel, call
from hookgen.live.probes import Failed, ProbeStep
from hookgen.live.stage import Stage

DRIVERS: tuple[type[Driver], ...] = (Client, Codex, Gemini, Copilot)
TIMEOUT_SECONDS = 90
_APPROVAL = {"ok": True}


class NotStarted(Failed):
    """The program is broken, or is another one of the same name."""


@dataclass(frozen=True)
class Rehearsal:
    """An installation in one agent. `wiring` has its handlers, one in each group."""

    driver: type[Driver]
    binary: Path
    folder: Path
    # How the handlers spell `folder`.
    spelled: str
    wiring: HookGroups

    def play(self, python: str, recipe: str) -> None:
        """Raises Failed."""
        with stage.built(self.folder, python, recipe) as scratch, ScriptedModel() as address:
            settings = self._settings(scratch, address.hook_url)
            scratch.write({known.AGENTS.get(self.driver.name, claude.AGENT).project_file: settings})
            agent = self.driver(self.binary, scratch.project, scratch.home, scratch.env)
            for index, step in enumerate(scratch.probes.live):
                (scratch.top / "output").write_bytes(b"")
                transcript = _take(step, agent, resume=index > 0)
                heard = _heard(transcript, scratch)
                if transcript.status and not any(heard.values()):
                    cause = _end_of(transcript.output) or f"exit status {transcript.status}"
                    raise NotStarted(f"{agent.title} did not start ({cause})")
                if address.hook_url in settings:
                    heard["address"] = "\n".join(address.posts)
                try:
                    scratch.verify(step.expect, heard)
                except Failed as error:
                    crashed = [run for run in transcript.hooks() if run.get("outcome") == "error"]
                    causes = [_end_of(str(run.get("stderr"))) for run in crashed[:1]]
                    raise Failed("; ".join([str(error), *causes])) from None

    def _settings(self, scratch: Stage, url: str) -> str:
        hooks: HookGroups = {}
        for event, groups in self.wiring.items():
            for group in groups:
                if handler := self._staged(group["hooks"][0], scratch, url):
                    hooks.setdefault(event, []).append(group | {"hooks": [handler]})
        return json.dumps({"hooks": hooks})

    def _staged(self, handler: Json, scratch: Stage, url: str) -> Json | None:
        """Return the handler for the scratch project, or None if it is another recipe's."""
        if launch := launcher.parse(handler):
            line = scratch.command(launch, self.spelled)
            if self.driver is not Client:
                # Only Claude Code reports what a hook printed.
                line = f"({line}) | tee -a {shlex.quote((scratch.top / 'output').as_posix())}"
            return handler | {"command": line}
        if handler.get("statusMessage") != launcher.STATUS_MARK + scratch.probes.recipe:
            return None
        return handler | {"url": url} if handler["type"] == "http" else handler


def _take(step: ProbeStep, agent: Driver, *, resume: bool) -> Transcript:
    prompt = step.prompt
    turns = [t if isinstance(t, str) else call(t["tool"], **t["input"]) for t in step.turns]
    if prompt == "/compact" and isinstance(agent, Codex):
        prompt, turns = "go", [FILLS_THE_CONTEXT, *turns]
    replies, verdicts = iter(turns), iter([step.verdict or _APPROVAL])

    def reply(request: Json) -> Reply:
        if any(tool.get("name") == "StructuredOutput" for tool in request["tools"]):
            return call("StructuredOutput", **next(verdicts, _APPROVAL))
        return next(replies, "done")

    transcript = agent.run(
        repeat(reply),
        prompt,
        allow=step.allow,
        arguments=agent.probe_arguments,
        resume=resume,
        aside=lambda request: json.dumps(next(verdicts, _APPROVAL)),
        timeout=TIMEOUT_SECONDS,
    )
    if transcript.status is None:
        raise Failed(f"no answer in {TIMEOUT_SECONDS} seconds")
    return transcript


def _heard(transcript: Transcript, scratch: Stage) -> dict[str, str]:
    """Return what the model received, and what the hooks told the client."""
    reported = "\n".join(str(run.get("output")) for run in transcript.hooks())
    return {
        "model": "\n".join(map(transcript.shown, range(len(transcript.requests)))),
        "client": reported + (scratch.top / "output").read_text("utf-8", "replace"),
    }


def _end_of(output: str) -> str:
    return " ".join(output.split())[-200:]
