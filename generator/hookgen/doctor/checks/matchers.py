"""Matchers that can match nothing, or that their event ignores."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hookgen.agents.events import EVENTS, EventKind
from hookgen.doctor.findings import Fault, Level
from hookgen.doctor.hook import Hook, expression
from hookgen.doctor.setup import Setup
from hookgen.doctor.shape import client_schemas
from hookgen.schemas import likely_meant

_ARGUMENTS = 'A matcher sees only the name. Match the tool, and filter with "if": "Bash(git *)".'


@dataclass(frozen=True)
class _Miss:
    """A part of a matcher that matches no known name."""

    text: str
    fix: str
    # False where it may be a name that is newer than hookgen.
    certain: bool = True


def check(setup: Setup) -> Iterator[Fault]:
    for hook in setup.hooks:
        kind = EVENTS.get(hook.event)
        if kind is None or hook.matches_all:
            continue
        if not kind.takes_matcher:
            problem = f'{hook.event} ignores its matcher "{hook.matcher}", and always runs.'
            fix = "Remove the matcher, and filter in the hook itself."
            yield Fault("warning", "matcher-ignored", hook.matcher_place, problem, fix)
        elif hook.event != "FileChanged":
            yield from _judged(hook, kind)


def _judged(hook: Hook, kind: EventKind) -> Iterator[Fault]:
    known = client_schemas()["tools"] if kind.matches == "tool" else kind.values
    names = hook.exact_names
    if names is not None:
        misses = [_missed_name(name, kind, known) for name in names]
    else:
        try:
            expression(hook.matcher)
        except re.error as error:
            problem = f'The matcher "{hook.matcher}" is not a regular expression ({error.msg}).'
            fix = _ARGUMENTS if kind.matches == "tool" else "Write names joined by |."
            yield Fault("error", "matcher-never-matches", hook.matcher_place, problem, fix)
            return
        misses = [_missed_pattern(part, kind, known) for part in _alternatives(hook.matcher)]
    for miss in filter(None, misses):
        yield _reported(hook, miss, others_match=not all(misses))


def _reported(hook: Hook, miss: _Miss, others_match: bool) -> Fault:
    if not miss.certain:
        problem = f'"{miss.text}" matches nothing that hookgen knows for {hook.event}.'
        return Fault("note", "matcher-unknown", hook.matcher_place, problem, miss.fix)
    level: Level = "error"
    problem = f'The matcher "{miss.text}" can match nothing, so the hook never runs.'
    if others_match:
        covered = hook.matches(_tool_meant(miss.text) or "")
        level = "note" if covered else "warning"
        problem = f'"{miss.text}" in the matcher can match nothing.'
        miss = _Miss(miss.text, "Remove it.") if covered else miss
    return Fault(level, "matcher-never-matches", hook.matcher_place, problem, miss.fix)


def _tool_meant(name: str) -> str | None:
    gone = client_schemas()["not_tools"]
    meant = likely_meant(name, [*client_schemas()["tools"], *gone])
    return meant and str(gone.get(meant, meant))


def _missed_name(name: str, kind: EventKind, known: Sequence[str]) -> _Miss | None:
    if name in known or kind.matches == "name":
        return None
    if kind.matches == "value":
        if meant := likely_meant(name, known):
            return _Miss(name, f'Write "{meant}".')
        is_tool = name in client_schemas()["tools"]
        return _Miss(name, f"The known values are: {', '.join(known)}.", certain=is_tool)
    if name.startswith("mcp_"):
        whole = re.fullmatch(r"mcp__.+__.+", name)
        server = name.removeprefix("mcp").strip("_")
        fix = f'A plain name must be the whole name. Write "mcp__{server}{"__" * bool(server)}.*".'
        return None if whole else _Miss(name, fix)
    if meant := _tool_meant(name):
        return _Miss(name, f'Write "{meant}": names are exact, and so is their case.')
    if not re.fullmatch(r"[A-Z]\w*", name):
        return _Miss(name, 'Write the names of tools, joined by |, such as "Edit|Write".')
    return _Miss(name, "Check it against the tool's name in Claude Code.", certain=False)


def _missed_pattern(part: str, kind: EventKind, known: Sequence[str]) -> _Miss | None:
    pattern = expression(part)
    if kind.matches == "name" or any(map(pattern.search, known)):
        return None
    if kind.matches == "value":
        return _Miss(part, f"The known values are: {', '.join(known)}.", certain=False)
    if "mcp" in part or "__" in part:
        return None
    if re.fullmatch(r"\^?\w+\$?", part) and _tool_meant(part):
        return _Miss(part, f'Write "{_tool_meant(part)}": names are exact, and so is their case.')
    first_word = re.match(r"\^?(\w*)", part)
    if (first_word and first_word[1] in known) or re.search(r"[ =\"':/]|\\\.", part):
        return _Miss(part, _ARGUMENTS)
    return _Miss(part, "It may still match the tool of an MCP server.", certain=False)


def _alternatives(pattern: str) -> list[str]:
    """The expression, split at each | that is outside brackets."""
    parts = [""]
    depth = 0
    for token in re.findall(r"\\.|\[(?:\\.|[^\]])*\]|.", pattern, re.DOTALL):
        depth += {"(": 1, ")": -1}.get(token, 0)
        if token == "|" and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    try:
        return [expression(part) and part for part in parts]
    except re.error:
        return [pattern]
