"""Runs the checks that are due, and decides whether Claude is sent back or may finish."""

from __future__ import annotations

import os

from recipes._checks.check import is_test
from recipes._checks.work import Work
from recipes._runtime import Decision, Event, Options, agent_settings, state
from recipes.gate import chosen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.runner import CheckRunner
    from recipes.gate.stop import Retries


def run(event: Event, options: Options, retries: Retries) -> Decision:
    """Return a block, or else what the user should hear."""
    checks, work = chosen.checks(event, options), Work(event, "gate")
    is_commit, advisory = event.name == "PreToolUse", options["advisory"]
    due = work.due(checks)
    decision = Decision()
    if due and not options["outside_sandbox"] and agent_settings.sandbox_is_on(event):
        from recipes.gate import own_runs

        decision = own_runs.ask_for(work, due, retries, advisory)
    elif due:
        from recipes._checks.runner import CheckRunner

        runner = CheckRunner(work, checks, retries.occasion, event.started + chosen.BUDGET_SECONDS)
        runner.judge(stop_at_failure=retries.any_left and not advisory, may_fix=not is_commit)
        if runner.failed:
            decision = _after_failure(runner, retries, advisory)
        decision = decision.merged(runner.decision())
    if decision.rule == "let-go":
        decision.details["gave_up"] = True
    if is_commit or decision.verdict or not _may_have_weakened(work):
        return decision
    from recipes.gate import weakened

    return decision.merged(weakened.told(work, checks))


def _may_have_weakened(work: Work) -> bool:
    paths = [change.path for change in work.journal.turn.changes] if work.journal.turn else []
    changes_tests = any(is_test(path) or path.endswith(".rs") for path in paths)
    return changes_tests or os.path.exists(work.failure_file)


def _after_failure(runner: CheckRunner, retries: Retries, advisory: bool) -> Decision:
    from recipes._checks import report

    event, failed = runner.work.event, runner.failed
    fresh = [verdict for verdict in failed if verdict.sends_back]
    if fresh and not advisory and retries.take():
        failures = report.for_claude(runner.work, fresh)
        reason = f"{failures} (Attempt {retries.used} of {retries.limit}.)"
        return Decision("block", reason, rule="check-failed")
    if advisory or not retries.limit:
        heading = "these checks fail:"
    elif not fresh and all(verdict.doubt for verdict in failed):
        heading = f"{event.agent_title} was sent back once for these, and they still fail:"
    elif not fresh:
        heading = f"{event.agent_title} changed no file after a check failed. These still fail:"
    elif retries.used == retries.limit:
        times = "once" if retries.limit == 1 else f"{retries.limit} times"
        heading = (
            f"{event.agent_title} was sent back {times}, which is the limit. These still fail:"
        )
    else:
        heading = "the gate lost its count of retries, so it let the turn end. These still fail:"
    is_new = state.first_time(event.session, f"{retries.occasion} {runner.work.mark()}")
    message = report.for_user(heading, failed) if is_new or event.name == "PreToolUse" else ""
    return Decision(message=message, rule="advisory" if advisory else "let-go")
