"""Plays a recipe's live probe through an agent other than Claude Code."""

import json
import shlex
from pathlib import Path

from hookgen.agents import claude, known, launcher
from hookgen.agents.agent import Wiring
from hookgen.live import stage
from hookgen.live.codex import FILLS_THE_CONTEXT, Codex
from hookgen.live.copilot import Copilot
from hookgen.live.driver import Driver
from hookgen.live.gemini import Gemini
from hookgen.live.model import call
from hookgen.live.probes import Failed, Probes, filled
from hookgen.live.stage import Stage

DRIVERS: tuple[type[Driver], ...] = (Codex, Gemini, Copilot)
TIMEOUT_SECONDS = 90


def run(
    driver: type[Driver], binary: Path, folder: Path, python: str, wiring: Wiring, probes: Probes
) -> None:
    """`wiring` holds our handlers as the agent's settings have them. Raises Failed."""
    with stage.built(folder, python, probes) as scratch:
        output = scratch.top / "output"
        file = known.AGENTS.get(driver.name, claude.AGENT).project_file
        scratch.write({file: json.dumps({"hooks": _staged(wiring, scratch, output)})})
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
                raise Failed(f"{driver.title} did not start ({cause})")
            scratch.verify(step.get("expect", {}), heard)


def _staged(wiring: Wiring, scratch: Stage, output: Path) -> Wiring:
    """These agents do not report what a hook printed, so each handler keeps a copy."""
    staged: Wiring = {}
    for event, groups in wiring.items():
        for group in groups:
            if launch := launcher.parse(group["hooks"][0]):
                fields = scratch.staged(launch).fields()
                fields["command"] = f"({fields['command']}) | tee -a {shlex.quote(output.as_posix())}"
                handler = group["hooks"][0] | fields
                staged.setdefault(event, []).append(group | {"hooks": [handler]})
    return staged
