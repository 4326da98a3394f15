"""The other agents: their real clients, which `.ci/run` installs, and payloads that they sent."""

import json
import os
from pathlib import Path

import pytest

from hookgen.agents import claude, known, launcher
from tests.support import clients, hooks
from tests.support.tools import TOOLS

OTHERS = ("codex", "gemini", "copilot")
ALL = list(known.NAMES)
PAYLOADS = hooks.PAYLOADS.parent / "agents"


def program(name):
    """Only a pinned client will do, never one that happens to be on this machine."""
    path = Path(TOOLS, "npm-agents", "node_modules", ".bin", name)
    if not path.exists():
        pytest.skip(f"{name} is not installed; .ci/run installs it")
    return path


def real(project, name, **env):
    """The real client, in this project."""
    binary = program(name)
    if not (project.bin / "node").exists():
        project.link("node", Path(TOOLS, "conda-agents", "bin", "node"))
    driver = clients.OTHERS[name]
    # Copilot unpacks itself into this folder, which takes seconds.
    cache = {"XDG_CACHE_HOME": os.fspath(project.renders.folder / "cache")}
    return driver(binary, project.root, project.home, {**project.env, **cache, **env})


def captured(project, agent, name, **fields):
    text = (PAYLOADS / agent / f"{name}.json").read_text()
    payload = json.loads(text.replace("/home/dev/project", json.dumps(str(project.root))[1:-1]))
    return {**payload, "session_id": project.session, "cwd": str(project.root), **fields}


def fire(project, agent, name, started_in=".", env=None, **fields):
    """Send a captured payload to the first handler that the agent would start for it."""
    payload = captured(project, agent, name, **fields)
    file = known.AGENTS.get(agent, claude.AGENT).project_file
    groups = project.json(file)["hooks"].get(name.partition("-")[0], [])
    handler = next(
        (group["hooks"][0] for group in groups if launcher.is_ours(group["hooks"][0])), None
    )
    if handler is None:
        return hooks.Answer()
    names = {"codex": (), "gemini": ("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR")}
    roots = dict.fromkeys(names.get(agent, ("CLAUDE_PROJECT_DIR",)), str(project.root))
    env = {**project.env, **roots, **(env or {})}
    return hooks.start(handler, json.dumps(payload).encode(), project.root / started_in, env)
