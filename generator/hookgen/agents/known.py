"""The agents that have a settings file of their own."""

from pathlib import Path

from hookgen.agents import claude, codex, gemini

AGENTS = {agent.name: agent for agent in (claude.AGENT, codex.AGENT, gemini.AGENT)}
NAMES = tuple(AGENTS)
DEFAULT = claude.AGENT.name


def shown_in(root: Path) -> list[str]:
    """The default, and each agent whose files the repository has."""
    return [
        name
        for name, agent in AGENTS.items()
        if name == DEFAULT or any((root / sign).exists() for sign in agent.signs)
    ]
