"""Runs the checks that are due, and decides between sending Claude back and letting go."""

from __future__ import annotations

import time

from recipes import _turn
from recipes._checks import check, report
from recipes._checks.runner import Runner
from recipes._checks.verdict import FAILED, Verdict
from recipes._checks.work import Work
from recipes._runtime import Decision, Event, Options, state
from recipes._turn.compare import Changes
from recipes.gate import chosen, weakened
from recipes.gate.retries import Retries


def run(
    event: Event, options: Options, paths: list[str], changes: Changes, retries: Retries
) -> Decision:
    """A block, or else what the user should hear."""
    checks = chosen.checks(event, options)
    work = Work.of(event, paths, _turn.began(event) or time.time(), changes)
    is_commit = event.name == "PreToolUse"
    decision, got_past = Decision(), bool(retries.used)
    if due := check.due(checks, paths):
        deadline = event.started + chosen.BUDGET_SECONDS
        runner = Runner(work, "gate", retries.occasion, deadline, changes.now)
        if not is_commit:
            runner.fix(due)
        decision = _decide(runner, check.due(checks, work.paths), options["advisory"], retries)
        got_past |= any(one.got_past for one in runner.verdicts)
    if is_commit or decision.verdict or not (due or got_past):
        return decision
    return decision.merged(weakened.told(work, checks, got_past))


def _decide(runner: Runner, due: list[check.Check], advisory: bool, retries: Retries) -> Decision:
    event = runner.work.event
    failed: list[Verdict] = []
    answer = None
    for verdict in runner.judge(due):
        if verdict.result != FAILED:
            continue
        if not (advisory or verdict.is_repeat) and retries.take():
            reason = f"{report.for_claude(verdict)} (Attempt {retries.used} of {retries.limit}.)"
            answer = Decision("block", reason, rule="check-failed")
            break
        failed.append(verdict)
    runner.remember(others_may_edit=bool(event.background))
    if failed and not answer:
        text = "\n".join([_why(event, failed[0], retries, advisory), *map(report.for_user, failed)])
        is_news = state.first_time(event.session, f"{retries.occasion} {runner.content.digest()}")
        answer = Decision(
            message=text if is_news else "", rule="advisory" if advisory else "let-go"
        )
        if event.name == "PreToolUse" and not advisory:
            answer = Decision("ask", f"{text}\nCommit anyway?", rule="let-go")
    return (answer or Decision()).merged(runner.decision())


def _why(event: Event, first: Verdict, retries: Retries, advisory: bool) -> str:
    agent = event.agent_title
    if advisory or not retries.limit:
        return "hookgen: these checks fail:"
    if first.is_repeat:
        return f"hookgen: {agent} changed no file after a check failed. These still fail:"
    if retries.used == retries.limit:
        times = "once" if retries.limit == 1 else f"{retries.limit} times"
        return f"hookgen: {agent} was sent back {times}, which is the limit. These still fail:"
    return "hookgen: the gate lost its count of retries, so it let go. These still fail:"
