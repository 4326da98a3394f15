"""Writes the messages about verdicts: new failures for Claude, and the rest for the user."""

from __future__ import annotations

import re

from recipes._checks import execute
from recipes._checks.execute import Verdict
from recipes._checks.findings import LINE, TEST, Finding
from recipes._checks.work import Work
from recipes._runtime import Decision, state
from recipes._runtime.text import listed

MAX_CHARACTERS = 3000
MAX_EARLIER = 1000
MAX_FOR_CLAUDE = 15
MAX_FOR_USER = 3
MAX_WIDTH = 250
_NAMES_A_FAULT = r"(?m)\bFAIL|\bERROR\b|\berror\b[:\[ ]|Error\b|\bpanic|^E  |^not ok|[✕✖●]"
# The log's rule for a stop that does not send Claude back. The first that applies is taken.
_RULES = {
    execute.NOT_RUN: "check-not-run",
    execute.TIMED_OUT: "check-not-run",
    execute.KNOWN: "known-failure",
    execute.FLAKY: "flaky",
}


def for_claude(work: Work, verdicts: list[Verdict]) -> str:
    parts = []
    reported: set[str] = set()
    for verdict in verdicts:
        named = named_findings(verdict.new)
        if named and reported.issuperset(finding.key for finding in named):
            parts.append(f"The check {verdict.check.title} fails in the same way.")
            continue
        reported.update(finding.key for finding in named)
        parts.append(f"The check {verdict.check.title} failed with exit status {verdict.status}:")
        if named or verdict.old:
            parts.append("\n".join(_explained(named or verdict.new, MAX_CHARACTERS)))
        is_unexplained = any(finding.rule == TEST and not finding.reason for finding in named)
        if is_unexplained or not (named or verdict.old):
            parts.append(useful(verdict.text) or "(no output)")
        if verdict.old and (named_findings(verdict.old) or not named):
            parts.append("Its other failures are there without your changes too. Leave them.")
    advice = "Fix the cause, and do not weaken or skip the check."
    if any(verdict.doubt for verdict in verdicts):
        advice += " If a failure is older than your change, leave it and tell the user."
    uncertain = []
    for path, change in work.changes.items():
        if not change.certain and any(verdict.check.covers(path) for verdict in verdicts):
            uncertain.append(path)
    if uncertain:
        advice += (
            " Someone else may have changed these files while your command ran: "
            f"{listed(uncertain)}. If a failure comes from lines that you did not write, leave "
            "it and tell the user."
        )
    return "\n\n".join([*parts, advice])


def for_user(heading: str, verdicts: list[Verdict]) -> str:
    told = [f"hookgen: {heading}"]
    for verdict in verdicts:
        told.append(f"- {verdict.check.title}, exit status {verdict.status}")
        lines = [finding.text for finding in named_findings(verdict.new)]
        lines = lines or [line for line in verdict.text.split("\n") if line][-MAX_FOR_USER:]
        told += [f"    {line[:MAX_WIDTH]}" for line in lines[:MAX_FOR_USER]]
        if len(lines) > MAX_FOR_USER:
            told.append(f"    and {len(lines) - MAX_FOR_USER} more")
    return "\n".join(told)


def notices(work: Work, occasion: str, verdicts: list[Verdict]) -> Decision:
    """Tell why checks could not run once in a conversation, and all else once in a turn."""
    event, told = work.event, []
    for cause in dict.fromkeys(verdict.cause for verdict in verdicts if verdict.cause):
        checks = [verdict.check for verdict in verdicts if verdict.cause == cause]
        subject = f"check {checks[0].title}"
        if len(checks) > 1:
            subject = f"checks {', '.join(check.name for check in checks)}"
        if state.first_time(event.session, f"{event.project} {cause}"):
            told.append(
                f"hookgen: the {subject} could not run: {cause}\n"
                f"Fix that, or change {work.recipe}.checks in .claude/hookgen.json."
            )
    lines = []
    for verdict in verdicts:
        subject = f"hookgen: the check {verdict.check.title}"
        if verdict.result == execute.FLAKY:
            lines.append(f"{subject} is flaky: it failed, then passed on the same files.")
        if verdict.doubt:
            lines.append(f"{subject} fails, and the failure counts as new, since {verdict.doubt}.")
    if known := [verdict for verdict in verdicts if verdict.result == execute.KNOWN]:
        names = ", ".join(map(_old, known))
        lines.append(f"hookgen: already failing without {event.agent_title}'s changes: {names}.")
    told += [line for line in lines if state.first_time(event.session, f"{occasion} {line}")]
    found = {verdict.result for verdict in verdicts}
    rule = next((name for result, name in _RULES.items() if result in found), "")
    return Decision(message="\n".join(told), rule=rule)


def named_findings(found: list[Finding]) -> list[Finding]:
    """Return the tests and faults, without the lines around them or a test's second mention."""
    explained = {finding.message for finding in found if finding.reason}
    kept: dict[tuple[str, ...], Finding] = {}
    for finding in found:
        if finding.rule != LINE and (finding.reason or finding.message not in explained):
            test = [finding.file, finding.message, *finding.reason]
            kept.setdefault(tuple(test if finding.reason else [finding.text]), finding)
    return list(kept.values())


def useful(text: str) -> str:
    """Return the output's end. If that shows no fault, as after a coverage table, add them."""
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


def _explained(found: list[Finding], room: int) -> list[str]:
    """Return each finding with its reason. With many, each reason is cut to its share of `room`."""
    shown = list(dict.fromkeys((finding.text, *finding.reason) for finding in found))
    lines = []
    for text, *reason in shown[:MAX_FOR_CLAUDE]:
        lines.append(text[:MAX_WIDTH])
        if reason:
            share = room // min(len(shown), MAX_FOR_CLAUDE)
            lines.append("    " + "\n    ".join(reason)[: max(share, len(reason[0]))])
    if len(shown) > MAX_FOR_CLAUDE:
        lines.append(f"and {len(shown) - MAX_FOR_CLAUDE} more")
    return lines


def _old(verdict: Verdict) -> str:
    lines = [finding.text[: MAX_WIDTH // 2] for finding in named_findings(verdict.old)]
    return verdict.check.name + (f" ({listed(lines, limit=1)})" if lines else "")
