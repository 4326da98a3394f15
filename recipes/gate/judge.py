"""Runs the checks that are due, and decides between sending Claude back and letting go."""

from __future__ import annotations

from recipes._checks.work import Work
from recipes._runtime import Decision, Event, Options, agent_settings, state
from recipes.gate import chosen, weakened
from recipes.gate.retries import Retries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.runner import CheckRunner
    from recipes._checks.verdict import Verdict


def run(event: Event, options: Options, retries: Retries) -> Decision:
    """Return a block, or else what the user should hear."""
    checks, work = chosen.checks(event, options), Work(event, "gate")
    is_commit, advisory = event.name == "PreToolUse", options["advisory"]
    due = work.due(checks)
    decision = Decision()
    if due and not options["outside_sandbox"] and agent_settings.sandbox_is_on(event):
        from recipes.gate import sandbox

        decision = sandbox.ask_for(work, due, retries, advisory)
    elif due:
        from recipes._checks.runner import CheckRunner

        deadline = event.started + chosen.BUDGET_SECONDS
        runner = CheckRunner(work, retries.occasion, deadline)
        fixers = [check for check in due if check.fix and not is_commit]
        for check in fixers:
            from recipes.gate import fixing

            runner.failed_fixes[check.name] = fixing.run(runner.work, check, deadline)
            runner.work = Work(event, "gate")
        runner.judge(runner.work.due(checks), spares=not advisory and retries.any_left)
        decision = _decide(runner, advisory, retries).merged(runner.decision())
    if decision.rule == "let-go":
        decision.details["gave_up"] = True
        if is_commit and not advisory:
            return Decision(
                "ask",
                f"{decision.message}\nCommit anyway?",
                rule="let-go",
                details=decision.details,
            )
    if is_commit or decision.verdict:
        return decision
    return decision.merged(weakened.told(event, checks))


def _decide(runner: CheckRunner, advisory: bool, retries: Retries) -> Decision:
    from recipes._checks import report
    from recipes._checks.verdict import FAILED

    event = runner.work.event
    failed = [verdict for verdict in runner.verdicts if verdict.result == FAILED]
    weakened.note_failure(event, [verdict.check for verdict in failed])
    fresh = [verdict for verdict in failed if verdict.sends_back]
    if fresh and not advisory and retries.take():
        reason = f"{report.for_claude(fresh)} (Attempt {retries.used} of {retries.limit}.)"
        return Decision("block", reason, rule="check-failed")
    if not failed:
        return Decision()
    text = "\n".join([_why(event, failed, retries, advisory), *map(report.for_user, failed)])
    is_new = state.first_time(event.session, f"{retries.occasion} {runner.work.mark()}")
    is_shown = is_new or event.name == "PreToolUse"
    return Decision(message=text if is_shown else "", rule="advisory" if advisory else "let-go")


def _why(event: Event, failed: list[Verdict], retries: Retries, advisory: bool) -> str:
    agent = event.agent_title
    if advisory or not retries.limit:
        return "hookgen: these checks fail:"
    if all(verdict.doubt and verdict.is_repeat for verdict in failed):
        return f"hookgen: {agent} was sent back once for these, and they still fail:"
    if all(verdict.is_repeat for verdict in failed):
        return f"hookgen: {agent} changed no file after a check failed. These still fail:"
    if retries.used == retries.limit:
        times = "once" if retries.limit == 1 else f"{retries.limit} times"
        return f"hookgen: {agent} was sent back {times}, which is the limit. These still fail:"
    return "hookgen: the gate lost its count of retries, so it let go. These still fail:"
