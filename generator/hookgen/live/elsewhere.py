"""Plays a recipe's live probe through an agent other than Claude Code."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from hookgen.agents import claude, known, launcher
from hookgen.agents.agent import Wiring
from hookgen.live import stage
from hookgen.live.codex import FILLS_THE_CONTEXT, Codex
from hookgen.live.copilot import Copilot
from hookgen.live.driver import Driver
from hookgen.live.gemini import Gemini
from hookgen.live.model import call
from hookgen.live.probes import Probes, filled
from hookgen.live.stage import Stage

DRIVERS: tuple[type[Driver], ...] = (Codex, Gemini, Copilot)
TIMEOUT_SECONDS = 90


class NotStarted(Exception):
    """The program is broken, or is another one of the same name."""


@dataclass(frozen=True)
class Wired:
    """An installation, and its handlers as the agent's settings have them."""

    folder: Path
    # How the handlers spell `folder`.
    spelled: str
    python: str
    wiring: Wiring


def run(driver: type[Driver], binary: Path, wired: Wired, probes: Probes) -> None:
    """Raises Failed."""
    with stage.built(wired.folder, wired.python, probes) as scratch:
        output = scratch.top / "output"
        file = known.AGENTS.get(driver.name, claude.AGENT).project_file
        scratch.write({file: json.dumps({"hooks": _staged(wired, scratch, output)})})
        agent = driver(binary, scratch.project, scratch.home, scratch.env)
        for index, step in enumerate(filled(probes.live, scratch.names)):
            output.write_bytes(b"")
            prompt = step.get("prompt", "go")
            turns = [
                turn if isinstance(turn, str) else call(turn["tool"], **turn["input"])
                for turn in step.get("turns", [])
            ]
            if prompt == "/compact":
                prompt, turns = "go", [FILLS_THE_CONTEXT, *turns]
            done = agent.run(turns, prompt, resume=index > 0, timeout=TIMEOUT_SECONDS)
            heard = {
                "model": "\n".join(map(done.shown, range(len(done.requests)))),
                "client": output.read_text(encoding="utf-8", errors="replace"),
            }
            if done.status and not any(heard.values()):
                cause = " ".join(done.output.split())[-200:]
                raise NotStarted(f"{driver.title} did not start ({cause})")
            scratch.verify(step.get("expect", {}), heard)


def _staged(wired: Wired, scratch: Stage, output: Path) -> Wiring:
    """These agents do not report what a hook printed, so each handler keeps a copy."""
    staged: Wiring = {}
    for event, groups in wired.wiring.items():
        for group in groups:
            if launch := launcher.parse(group["hooks"][0]):
                fields = scratch.staged(launch, wired.spelled).fields()
                fields["command"] = (
                    f"({fields['command']}) | tee -a {shlex.quote(output.as_posix())}"
                )
                handler = group["hooks"][0] | fields
                staged.setdefault(event, []).append(group | {"hooks": [handler]})
    return staged
