"""Words a verdict: a new failure for Claude, and the rest for the user."""

from __future__ import annotations

import re

from recipes._checks import verdict as results
from recipes._checks.verdict import Verdict
from recipes._runtime import Event, state, verbs
from recipes._runtime.text import listed

MAX_CHARACTERS = 3000
MAX_EARLIER = 1000
MAX_FOR_CLAUDE = 15
MAX_FOR_USER = 3
MAX_WIDTH = 250
_NAMES_A_FAULT = r"(?m)\bFAIL|\bERROR\b|\berror\b[:\[ ]|Error\b|\bpanic|^E  |^not ok|[✕✖●]"
# The log's rule for a stop that sends nobody back. The first that applies is taken.
_RULES = {
    results.NOT_RUN: "check-not-run",
    results.TIMED_OUT: "check-not-run",
    results.KNOWN: "known-failure",
    results.FLAKY: "flaky",
}


def for_claude(verdict: Verdict) -> str:
    parts = [f"The check {verdict.check.title} failed with exit status {verdict.status}:"]
    if verdict.old:
        parts.append("\n".join(["New in this turn:", *_first(verdict.new, MAX_FOR_CLAUDE)]))
        parts.append("The other failures in its output are older. Leave them.")
    elif verdict.is_parsed and len(verdict.text) > MAX_CHARACTERS:
        parts.append("\n".join(_first(verdict.new, MAX_FOR_CLAUDE)))
    parts.append(useful(verdict.text) or "(no output)")
    parts.append(
        "Repair the cause, and do not weaken or skip the check. If the failure is older than your "
        "change, leave it and tell the user."
    )
    return "\n\n".join(parts)


def for_user(verdict: Verdict) -> str:
    lines = _first(verdict.new, MAX_FOR_USER)
    if not (verdict.is_parsed or verdict.old):
        lines = [line[:MAX_WIDTH] for line in verdict.text.split("\n") if line][-MAX_FOR_USER:]
    return "\n    ".join([f"- {verdict.check.title}, exit status {verdict.status}", *lines])


def news(event: Event, recipe: str, occasion: str, verdicts: list[Verdict]) -> list[str]:
    """Why checks could not run, once in a conversation. Flaky and old failures, once a turn."""
    told = []
    for cause in dict.fromkeys(one.cause for one in verdicts if one.cause):
        checks = [one.check for one in verdicts if one.cause == cause]
        names = f"checks {', '.join(one.name for one in checks)}"
        line = (
            f"hookgen: the {names if checks[1:] else f'check {checks[0].title}'} could not run: "
            f"{cause}\nMend that, or change {recipe}.checks in .claude/hookgen.json."
        )
        told += [line] * state.first_time(event.session, f"{event.project} {cause}")
    lines = [
        f"hookgen: the check {one.check.title} is flaky: it failed, then passed on the same files."
        for one in verdicts
        if one.result == results.FLAKY
    ]
    if known := [one for one in verdicts if one.result == results.KNOWN]:
        line = f"hookgen: already failing before this turn: {', '.join(map(_old, known))}."
        if hiding := ", ".join(one.check.name for one in known if one.stopped_early):
            line += f" What {hiding} runs after that failure may not have run."
        command = verbs.command(event.folder, event.project)
        lines.append(f"{line} See: {command} check" if recipe == "gate" else line)
    return told + [line for line in lines if state.first_time(event.session, f"{occasion} {line}")]


def rule(verdicts: list[Verdict]) -> str:
    found = {one.result for one in verdicts}
    return next((name for result, name in _RULES.items() if result in found), "")


def useful(text: str) -> str:
    """The end, led by the faults before it: a coverage table can push them all out of sight."""
    if len(text) <= MAX_CHARACTERS:
        return text
    tail = _end(text, MAX_CHARACTERS - MAX_EARLIER)
    if re.search(_NAMES_A_FAULT, tail):
        return f"[earlier output left out]\n{_end(text, MAX_CHARACTERS)}"
    faults = "\n".join(line for line in text.split("\n") if re.search(_NAMES_A_FAULT, line))
    return f"{_end(faults, MAX_EARLIER)}\n[earlier output left out]\n{tail}".lstrip("\n")


def _end(text: str, characters: int) -> str:
    """The last whole lines that fit."""
    if len(text) <= characters:
        return text
    return text[-characters:].partition("\n")[2] or text[-characters:]


def _old(verdict: Verdict) -> str:
    example = listed([line[: MAX_WIDTH // 2] for line in verdict.old], limit=1)
    return verdict.check.name + (f" ({example})" if verdict.is_parsed else "")


def _first(lines: list[str], count: int) -> list[str]:
    more = [f"and {len(lines) - count} more"] if lines[count:] else []
    return [line[:MAX_WIDTH] for line in lines[:count]] + more
