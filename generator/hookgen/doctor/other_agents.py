"""Codex, Gemini CLI, Copilot CLI and packages' folders: their wiring, their trust, and proofs."""

from collections.abc import Iterator
from contextlib import suppress

from hookgen.agents import copilot, settings
from hookgen.agents.agent import Json
from hookgen.agents.wiring import Site, Target, targets
from hookgen.doctor.findings import Fault, Level, Place
from hookgen.errors import HookgenError


def check(site: Site, hooks_file: Json) -> Iterator[Fault]:
    """All but the wiring of Claude Code's own file in the root, which `integrity` checks."""
    for target in targets(site):
        try:
            yield from _copilot(target) if target.is_first else _target(target, hooks_file)
        except HookgenError as error:
            if target.is_chosen and not target.is_first:
                problem = str(error).removesuffix(" Nothing was written.")
                fix = "Mend that, then run: hookgen doctor --fix"
                yield Fault("error", "file-dropped", Place(target.path), problem, fix)


def _target(target: Target, hooks_file: Json) -> Iterator[Fault]:
    file, place = settings.load(target.path, target.agent), Place(target.path)
    wanted, wired = target.wanted(hooks_file), settings.wired(file.value)
    if stale := [event for event in {**wanted, **wired} if wanted.get(event) != wired.get(event)]:
        problem = f"{target.agent.title}'s wiring is missing or out of date: {', '.join(stale)}."
        yield Fault("error", "wiring-stale", place, problem, "Run: hookgen doctor --fix")
    elif wired and file.has_mark and not target.agent.takes_mark:
        problem = f"{target.agent.title} ignores a file that begins with a byte-order mark."
        yield Fault("error", "file-dropped", place, problem, "Run: hookgen doctor --fix")
    elif wired:
        # The user's settings are the agent's to judge: one of another shape shows no obstacle.
        with suppress(AttributeError, TypeError):
            for problem, fix in target.agent.obstacles(target.path, file):
                yield Fault("warning", "agent-untrusted", place, problem, fix)


def _copilot(target: Target) -> Iterator[Fault]:
    file, place = settings.load(target.path), Place(target.path)
    wired = settings.wired(file.value)
    if not wired or target.site.scope == "user":
        return
    level: Level = "warning" if copilot.is_used(target.site.root) else "note"
    for problem, fix in copilot.rejections(wired, file):
        yield Fault(level, "agent-rejects", place, problem, fix)
    with suppress(TypeError):
        for problem, fix in copilot.obstacles(target.site.root):
            yield Fault("note", "agent-untrusted", place, problem, fix)
