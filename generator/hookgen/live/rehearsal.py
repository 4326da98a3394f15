"""Plays a recipe's live probe through a real agent, with the project's own wiring."""

import json
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

from hookgen.agents import claude, known, launcher
from hookgen.agents.agent import Json, Wiring
from hookgen.live import receiver, stage
from hookgen.live.client import Client, Transcript
from hookgen.live.codex import FILLS_THE_CONTEXT, Codex
from hookgen.live.copilot import Copilot
from hookgen.live.driver import Driver
from hookgen.live.gemini import Gemini
from hookgen.live.model import call
from hookgen.live.probes import Failed, Probes, filled
from hookgen.live.stage import Stage

DRIVERS: tuple[type[Driver], ...] = (Codex, Gemini, Copilot)
TIMEOUT_SECONDS = 90
_APPROVAL = {"ok": True}


class NotStarted(Exception):
    """The program is broken, or is another one of the same name."""


@dataclass(frozen=True)
class Wired:
    """An installation, and its handlers as an agent's settings have them, one in each group."""

    folder: Path
    # How the handlers spell `folder`.
    spelled: str
    python: str
    wiring: Wiring

    def staged(self, scratch: Stage, adapt: Callable[[Json], Json | None]) -> str:
        """Settings for the scratch project. `adapt` changes a handler further, or leaves it out."""
        hooks: Wiring = {}
        for event, groups in self.wiring.items():
            for group in groups:
                handler = group["hooks"][0]
                if launch := launcher.parse(handler):
                    handler = handler | scratch.staged(launch, self.spelled).fields()
                if adapted := adapt(handler):
                    hooks.setdefault(event, []).append(group | {"hooks": [adapted]})
        return json.dumps({"hooks": hooks})


def in_claude_code(binary: Path, wired: Wired, probes: Probes) -> None:
    """Raises Failed."""
    with (
        stage.built(wired.folder, wired.python, probes) as scratch,
        receiver.listening() as (url, posts),
    ):

        def on_loopback(handler: Json) -> Json | None:
            if launcher.parse(handler):
                return handler
            if handler.get("statusMessage") != launcher.STATUS_MARK + probes.recipe:
                return None
            return handler | {"url": url} if handler["type"] == "http" else handler

        settings = wired.staged(scratch, on_loopback)
        scratch.write({claude.AGENT.project_file: settings})
        client = Client(binary, scratch.project, scratch.home, scratch.env)
        session = None
        for step in filled(probes.live, scratch.names):
            transcript = _take(step, client, session)
            session = transcript.session
            heard = {
                "model": "\n".join(map(transcript.shown, range(len(transcript.requests)))),
                "client": "\n".join(str(hook.get("output")) for hook in transcript.hooks()),
            }
            if url in settings:
                heard["address"] = "\n".join(posts)
            try:
                scratch.verify(step.get("expect", {}), heard)
            except Failed as error:
                crashed = [hook for hook in transcript.hooks() if hook.get("outcome") == "error"]
                causes = [_end_of(str(hook.get("stderr"))) for hook in crashed[:1]]
                raise Failed("; ".join([str(error), *causes])) from None


def in_other_agent(driver: type[Driver], binary: Path, wired: Wired, probes: Probes) -> None:
    """Raises Failed or NotStarted."""
    with stage.built(wired.folder, wired.python, probes) as scratch:
        output = scratch.top / "output"

        def keeping_output(handler: Json) -> Json | None:
            """These agents do not report what a hook printed."""
            if not launcher.parse(handler):
                return None
            line = f"({handler['command']}) | tee -a {shlex.quote(output.as_posix())}"
            return handler | {"command": line}

        file = known.AGENTS.get(driver.name, claude.AGENT).project_file
        scratch.write({file: wired.staged(scratch, keeping_output)})
        agent = driver(binary, scratch.project, scratch.home, scratch.env)
        for index, step in enumerate(filled(probes.live, scratch.names)):
            output.write_bytes(b"")
            prompt, turns = step.get("prompt", "go"), list(_turns(step))
            if prompt == "/compact":
                prompt, turns = "go", [FILLS_THE_CONTEXT, *turns]
            done = agent.run(turns, prompt, resume=index > 0, timeout=TIMEOUT_SECONDS)
            heard = {
                "model": "\n".join(map(done.shown, range(len(done.requests)))),
                "client": output.read_text(encoding="utf-8", errors="replace"),
            }
            if done.status and not any(heard.values()):
                raise NotStarted(f"{driver.title} did not start ({_end_of(done.output)})")
            scratch.verify(step.get("expect", {}), heard)


def _take(step: Json, client: Client, session: str | None) -> Transcript:
    turns = _turns(step)
    verdicts = iter([step["verdict"]] if "verdict" in step else [])

    def reply(request: Json) -> str | Json:
        if any(tool.get("name") == "StructuredOutput" for tool in request["tools"]):
            return call("StructuredOutput", **next(verdicts, _APPROVAL))
        return next(turns, "done")

    transcript = client.run(
        repeat(reply),
        step.get("prompt", "go"),
        allow=step.get("allow", ("Bash", "Read", "Edit", "Write")),
        # Left to itself, the client may pick a mode in which a model grants permissions.
        arguments=("--permission-mode", "default"),
        resume=session,
        aside=lambda request: json.dumps(next(verdicts, _APPROVAL)),
        timeout=TIMEOUT_SECONDS,
    )
    if transcript.session is None:
        cause = _end_of(transcript.stderr) or f"exit status {transcript.status}"
        raise Failed(f"Claude Code did not start ({cause})")
    return transcript


def _turns(step: Json) -> Iterator[str | Json]:
    for turn in step.get("turns", []):
        yield turn if isinstance(turn, str) else call(turn["tool"], **turn["input"])


def _end_of(output: str) -> str:
    return " ".join(output.split())[-200:]
