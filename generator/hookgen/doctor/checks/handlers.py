"""Fields of a handler that do not do what their author meant."""

import re
from collections.abc import Iterator

from hookgen.agents.events import EVENTS
from hookgen.doctor.findings import Fault, Level
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup

_BLOCKS = re.compile(
    r"""\bexit[ (]+2\b|SystemExit\(2|permissionDecision|(decision|behavior)\W+(block|deny)"""
)
_ABOUT_A_CALL = ("PreToolUse", "PermissionRequest")


def check(setup: Setup) -> Iterator[Fault]:
    for hook in setup.hooks:
        yield from timeout_in_milliseconds(hook)
        kind = EVENTS.get(hook.event)
        if kind is None:
            continue
        if hook.type not in kind.handler_types:
            problem = f"{hook.event} does not run handlers of type {hook.type}."
            fix = f"Use one of: {', '.join(kind.handler_types)}."
            yield hook.fault("error", "handler-type", "type", problem, fix)
        if hook.handler.get("if") and kind.matches != "tool":
            problem = f'"if" tests a tool call and {hook.event} has none, so the hook never runs.'
            yield hook.fault("error", "if-never-holds", "if", problem, 'Remove "if".')
        if hook in setup.lines and (kind.can_block or hook.event in _ABOUT_A_CALL):
            yield from _background(hook, setup)


def timeout_in_milliseconds(hook: Hook) -> Iterator[Fault]:
    timeout = hook.handler.get("timeout", 0)
    # 1200, 1800 and 3600 are what people write for a long test run.
    if timeout > 7200 or (timeout >= 1000 and timeout % 500 == 0):
        problem = f"A timeout is in seconds, and {timeout} looks like milliseconds."
        fix = f"Write {timeout // 1000}, or a hook that hangs holds the agent up for that long."
        yield hook.fault("warning", "timeout-in-milliseconds", "timeout", problem, fix)


def _background(hook: Hook, setup: Setup) -> Iterator[Fault]:
    # At a stop, asyncRewake is the right way to send Claude back later.
    if hook.handler.get("asyncRewake") and hook.event not in _ABOUT_A_CALL:
        return
    field = next((name for name in ("async", "asyncRewake") if hook.handler.get(name)), None)
    if not field:
        return
    level = _intent_to_block(hook, setup)
    if level != "note" or hook.event in _ABOUT_A_CALL:
        problem = f'With "{field}", nothing waits for this hook, so it cannot block {hook.event}.'
        fix = f'Remove "{field}"' + (" if it is meant to block." if level != "error" else ".")
        yield hook.fault(level, "async-cannot-block", field, problem, fix)


def _intent_to_block(hook: Hook, setup: Setup) -> Level:
    line = setup.lines[hook]
    if _BLOCKS.search(line.text) or hook.handler.get("onFailure") == "block":
        return "error"
    blocking = {path for path, text in line.scripts.items() if _BLOCKS.search(text)}
    if not blocking:
        return "note"
    # A script that serves several events may block only on the others.
    others = (other for other in setup.lines.values() if other.hook.event != hook.event)
    return "warning" if any(blocking & other.scripts.keys() for other in others) else "error"
