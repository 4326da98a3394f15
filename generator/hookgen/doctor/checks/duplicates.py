"""The same hook, registered twice."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from hookgen import paths
from hookgen.agents.events import EVENTS
from hookgen.doctor.findings import Fault
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup
from hookgen.doctor.shape import client_schemas
from recipes._shell.arguments import UNKNOWN

_IDENTITY = ("type", "command", "args", "url", "prompt", "server", "tool", "input", "if")
MAX_COMPARED = 20


def check(setup: Setup) -> Iterator[Fault]:
    alike: dict[str, list[Hook]] = defaultdict(list)
    for hook in setup.hooks:
        if not hook.source.dropped:
            alike[json.dumps([hook.event, hook.handler.get("if"), _work(hook, setup)])].append(hook)
    for hooks in alike.values():
        pairs = [pair for pair in combinations(hooks[:MAX_COMPARED], 2) if _overlap(*pair)]
        for later, earlier in {later: earlier for earlier, later in reversed(pairs)}.items():
            # Copies of hookgen's own handlers share the work out among themselves.
            if earlier.source is later.source or not later.is_ours:
                yield _reported(earlier, later)


def _identity(hook: Hook) -> list[object]:
    return [hook.handler.get(field) for field in _IDENTITY]


def _work(hook: Hook, setup: Setup) -> object:
    """What the handler runs, however its paths are spelled."""
    line = setup.lines.get(hook)
    calls = line.parsed.calls if line else []
    words = [word for call in calls for word in (call.program, *call.args)]
    if not words or UNKNOWN in "".join(words) or ">" in hook.handler["command"]:
        return [_identity(hook), str(hook.source.plugin)]
    return [str(setup.project / word) if "/" in word else word for word in words]


def _overlap(first: Hook, other: Hook) -> bool:
    kind = EVENTS.get(first.event)
    if first.matcher == other.matcher or (kind and not kind.takes_matcher):
        return True
    names = [*(first.exact_names or []), *(other.exact_names or [])]
    names += client_schemas()["tools"] if kind and kind.matches == "tool" else []
    return any(first.matches(name) and other.matches(name) for name in names)


def _reported(earlier: Hook, later: Hook) -> Fault:
    merged = _identity(earlier) == _identity(later) and earlier.source.plugin == later.source.plugin
    outcome = "Claude Code runs only one of them" if merged else "it runs twice"
    where = f"{paths.shown(earlier.source.path)}:{earlier.place().line}"
    problem = f"This hook is registered twice, here and at {where}; {outcome}."
    return Fault("warning", "duplicate-hook", later.place(), problem, "Remove one of the two.")
