"""Loads other people's hooks from the settings of Codex and Gemini CLI."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hookgen.agents import codex, gemini, launcher, settings
from hookgen.agents.agent import Agent, handlers_of
from hookgen.doctor import document
from hookgen.doctor.document import Document
from hookgen.doctor.findings import Fault, Place
from hookgen.doctor.hook import Hook, HookFile, Scope
from hookgen.doctor.lines import script_text
from hookgen.errors import HookgenError


def files(project: Path) -> Iterator[HookFile]:
    for agent in (codex.AGENT, gemini.AGENT):
        scopes: dict[Path, Scope] = {project / agent.project_file: "project"}
        scopes[agent.user_file()] = "user"
        for path, scope in scopes.items():
            if "hooks" in script_text(path):
                yield load(path, scope, agent)
            if agent is codex.AGENT:
                # Codex itself refuses to start, and says why, if this file is not TOML.
                with suppress(tomllib.TOMLDecodeError):
                    inline = path.with_name("config.toml")
                    value = tomllib.loads(script_text(inline))
                    yield HookFile(scope, Document(inline, value), agent=agent)


def hooks(source: HookFile) -> Iterator[Hook]:
    """Yield the command handlers that are not hookgen's."""
    events = source.document.value.get("hooks")
    for event, groups in events.items() if isinstance(events, dict) else ():
        for index, group in enumerate(groups if isinstance(groups, list) else ()):
            for position, handler in enumerate(handlers_of(group)):
                is_command = isinstance(handler, dict) and isinstance(handler.get("command"), str)
                if is_command and not launcher.is_ours(handler):
                    key = ("hooks", event, index, "hooks", position)
                    matcher = str(group.get("matcher") or "")
                    yield Hook(source, key, event, matcher, {**handler, "type": "command"})


def load(path: Path, scope: Scope, agent: Agent) -> HookFile:
    try:
        file = settings.load(path, agent)
        source = HookFile(scope, document.read(path, comments=agent.takes_comments), agent=agent)
    except HookgenError as error:
        problem = str(error).removesuffix(" Nothing was written.")
        fault = Fault("error", "file-dropped", Place(path), problem, "Correct the file.")
        return HookFile(scope, Document(path, {}), dropped=True, faults=[fault], agent=agent)
    if file.has_mark:
        problem = f"{agent.title} ignores a file that begins with a byte-order mark."
        fix = "Save it as UTF-8 without one, or run: hookgen doctor --fix"
        source.dropped = True
        source.faults.append(Fault("error", "file-dropped", Place(path), problem, fix))
    elif file.value.get("hooks"):
        # The user's settings are the agent's to judge: ones of another shape show no obstacle.
        with suppress(AttributeError, TypeError, HookgenError):
            for problem, fix in agent.obstacles(path, file):
                source.faults.append(Fault("warning", "agent-untrusted", Place(path), problem, fix))
    return source
