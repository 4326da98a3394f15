"""Gemini CLI, which has its own names for events and tools, and counts in milliseconds."""

import os
from dataclasses import replace
from pathlib import Path

from hookgen.agents import events, launcher
from hookgen.agents.agent import Agent, Wiring, group
from recipes._runtime.agents.claude import exact_names
from recipes._runtime.agents.gemini import EVENTS, TOOLS


def _translated(wiring: Wiring) -> Wiring:
    result: Wiring = {}
    for event, matcher, handler, launch in launcher.shared(wiring):
        if event in EVENTS:
            entry = {
                "name": "hookgen",
                "type": "command",
                **replace(launch, agent="gemini").fields(),
                "timeout": round(handler["timeout"] * 1000),
            }
            result[EVENTS[event]] = [group(_matcher(event, matcher), entry)]
    return result


def _matcher(event: str, matcher: str) -> str | None:
    """Only a list of tools translates. The hooks apply any other matcher themselves."""
    names = exact_names(matcher) if events.EVENTS[event].matches == "tool" else None
    return "|".join(theirs for theirs, ours in TOOLS.items() if ours in (names or ()))


def home() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()).absolute() / ".gemini"


AGENT = Agent(
    name="gemini",
    title="Gemini CLI",
    project_file=".gemini/settings.json",
    user_file=lambda: home() / "settings.json",
    signs=(".gemini", "GEMINI.md"),
    root="${GEMINI_PROJECT_DIR}",
    translated=_translated,
    takes_comments=True,
)
