"""The same hook, registered twice."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from hookgen import paths
from hookgen.agents import launcher
from hookgen.agents.events import EVENTS
from hookgen.doctor import lines
from hookgen.doctor.findings import Finding
from hookgen.doctor.hook import Hook
from hookgen.doctor.known import client_schemas
from hookgen.doctor.setup import Setup
from recipes._shell.arguments import UNKNOWN

_IDENTITY = ("type", "command", "args", "url", "prompt", "server", "tool", "input", "if")
MAX_COMPARED = 20


def check(setup: Setup) -> Iterator[Finding]:
    alike: dict[str, list[Hook]] = defaultdict(list)
    for hook in setup.hooks:
        if not hook.source.dropped:
            alike[json.dumps([hook.event, hook.handler.get("if"), _work(hook, setup)])].append(hook)
    for hooks in alike.values():
        pairs = [pair for pair in combinations(hooks[:MAX_COMPARED], 2) if _overlap(*pair)]
        for later, earlier in {later: earlier for earlier, later in reversed(pairs)}.items():
            # Copies of hookgen's own handlers share the work out among themselves.
            if earlier.source is later.source or not launcher.is_ours(later.handler):
                yield _reported(earlier, later)


def _identity(hook: Hook) -> list[object]:
    return [hook.handler.get(field) for field in _IDENTITY]


def _work(hook: Hook, setup: Setup) -> object:
    """What the handler runs, however its paths are spelled."""
    calls = lines.parsed(hook, setup).calls
    words = [word for call in calls for word in (call.program, *call.args)]
    if not words or UNKNOWN in "".join(words) or ">" in hook.handler["command"]:
        return [_identity(hook), setup.placeholders(hook)]
    return [str(setup.project / word) if "/" in word else word for word in words]


def _overlap(one: Hook, other: Hook) -> bool:
    kind = EVENTS.get(one.event)
    if one.matcher == other.matcher or (kind and not kind.takes_matcher):
        return True
    names = [*(one.exact_names or []), *(other.exact_names or [])]
    names += client_schemas()["tools"] if kind and kind.matches == "tool" else []
    return any(one.matches(name) and other.matches(name) for name in names)


def _reported(earlier: Hook, later: Hook) -> Finding:
    merged = _identity(earlier) == _identity(later) and earlier.source.plugin == later.source.plugin
    outcome = "Claude Code runs only one of them" if merged else "it runs twice"
    where = f"{paths.shown(earlier.source.path)}:{earlier.place().line}"
    problem = f"This hook is registered twice, here and at {where}; {outcome}."
    return Finding("warning", "duplicate-hook", later.place(), problem, "Remove one of the two.")
