"""Plays a recipe's live probe through the real client, with the project's own wiring."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

from hookgen.agents import launcher
from hookgen.live import receiver, stage
from hookgen.live.client import Client, Transcript
from hookgen.live.model import call
from hookgen.live.probes import Failed, Json, Probes, filled
from hookgen.live.stage import Stage

TIMEOUT_SECONDS = 45
_APPROVAL = {"ok": True}


@dataclass(frozen=True)
class Wired:
    """One of our handlers, as the settings have it."""

    event: str
    matcher: str
    handler: Json


@dataclass(frozen=True)
class Rehearsal:
    claude: Path
    folder: Path
    python: str
    wiring: Sequence[Wired]
    # How the handlers' arguments spell `folder`.
    spelled: str

    def run(self, probes: Probes) -> None:
        """Raises Failed."""
        with (
            stage.built(self.folder, self.python, probes) as scratch,
            receiver.listening() as (url, posts),
        ):
            hooks = self._staged_hooks(probes.recipe, scratch, url)
            scratch.write({".claude/settings.json": json.dumps({"hooks": hooks})})
            client = Client(self.claude, scratch.project, scratch.home, scratch.env)
            session = None
            for step in filled(probes.live, scratch.names):
                transcript = _take(step, client, session)
                session = transcript.session
                heard = _heard(transcript)
                if url in json.dumps(hooks):
                    heard["address"] = "\n".join(posts)
                _verify(step, scratch, heard, transcript)

    def _staged_hooks(self, recipe: str, scratch: Stage, url: str) -> Json:
        hooks: Json = {}
        for wired in self.wiring:
            handler = dict(wired.handler)
            if launch := launcher.parse(handler):
                handler.update(scratch.staged(launch, self.spelled).fields())
            elif handler.get("statusMessage") != f"hookgen: {recipe}":
                continue
            elif handler["type"] == "http":
                handler["url"] = url
            group = {"matcher": wired.matcher, "hooks": [handler]}
            hooks.setdefault(wired.event, []).append(group)
        return hooks


def _take(step: Json, client: Client, session: str | None) -> Transcript:
    turns = (
        turn if isinstance(turn, str) else call(turn["tool"], **turn["input"])
        for turn in step.get("turns", [])
    )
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
        cause = transcript.stderr.strip()[-200:] or f"exit status {transcript.status}"
        raise Failed(f"Claude Code did not start ({cause})")
    return transcript


def _heard(transcript: Transcript) -> dict[str, str]:
    return {
        "model": "\n".join(map(transcript.shown, range(len(transcript.requests)))),
        "client": "\n".join(str(hook.get("output")) for hook in transcript.hooks()),
    }


def _verify(step: Json, scratch: Stage, heard: dict[str, str], transcript: Transcript) -> None:
    try:
        scratch.verify(step.get("expect", {}), heard)
    except Failed as error:
        crashed = (hook for hook in transcript.hooks() if hook.get("outcome") == "error")
        causes = [" ".join(str(hook.get("stderr")).split())[-200:] for hook in crashed]
        raise Failed("; ".join([str(error), *causes[:1]])) from None
