"""What Codex and Gemini CLI do not take, above all in a hook that was written for Claude Code."""

import re
from collections.abc import Iterator

from hookgen.doctor.checks.handlers import timeout_in_milliseconds
from hookgen.doctor.findings import Fault, Level
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup
from hookgen.schemas import likely_meant
from recipes._runtime.agents import codex, gemini

_GEMINI_ONLY = ("BeforeModel", "AfterModel", "BeforeToolSelection", "PreCompress")
_EVENTS = {"codex": [*codex.EVENTS.values()], "gemini": [*gemini.EVENTS.values(), *_GEMINI_ONLY]}
_RENAMED = {"codex": codex.EVENTS, "gemini": gemini.EVENTS}
_GEMINI_TOOLS = {claudes: own for own, claudes in gemini.TOOLS.items()}


def check(setup: Setup) -> Iterator[Fault]:
    for hook in setup.other_hooks:
        if hook.event not in _EVENTS[hook.agent]:
            yield _unknown_event(hook)
        if "args" in hook.handler:
            problem = f'{hook.title} ignores "args", and starts the command without them.'
            yield hook.fault("error", "bad-handler", "args", problem, 'Move them into "command".')
        if hook.agent == "gemini":
            yield from _gemini(hook)
        elif isinstance(hook.handler.get("timeout"), int):
            yield from timeout_in_milliseconds(hook)


def _unknown_event(hook: Hook) -> Fault:
    place = hook.source.document.place(hook.key[:2])
    meant = _RENAMED[hook.agent].get(hook.event) or likely_meant(hook.event, _EVENTS[hook.agent])
    if meant:
        problem = f'"{hook.event}" is not an event of {hook.title}, so its hooks never run.'
        return Fault("error", "mistyped-event", place, problem, f'Write "{meant}".')
    problem = f'"{hook.event}" is not an event that hookgen knows in {hook.title}.'
    return Fault("note", "unknown-event", place, problem, "If /hooks omits it, it never fires.")


def _gemini(hook: Hook) -> Iterator[Fault]:
    timeout = hook.handler.get("timeout")
    if isinstance(timeout, int | float) and timeout < 1000:
        problem = f"{hook.title} counts in milliseconds, and {timeout} looks like seconds."
        fix = f"Write {timeout * 1000:.0f}."
        yield hook.fault("warning", "timeout-in-seconds", "timeout", problem, fix)
    wrong = [name for name in re.findall(r"\w+", hook.matcher) if name in _GEMINI_TOOLS]
    if hook.event in ("BeforeTool", "AfterTool") and wrong:
        is_dead = not any(map(hook.matches, gemini.TOOLS))
        problem = f'"{wrong[0]}" is Claude Code\'s name for the tool, and matches nothing here.'
        fix = f'Write "{_GEMINI_TOOLS[wrong[0]]}".'
        level: Level = "error" if is_dead else "note"
        yield Fault(level, "matcher-never-matches", hook.matcher_place, problem, fix)
    elif hook.event == "SessionStart" and "|" in hook.matcher:
        problem = f"{hook.title} compares this event's matcher as plain text, so it never matches."
        fix = "Write one group for each name."
        yield Fault("error", "matcher-never-matches", hook.matcher_place, problem, fix)
