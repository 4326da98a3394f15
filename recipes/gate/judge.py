"""Runs the checks that are due, and decides between sending Claude back and letting go."""

from __future__ import annotations

from recipes._checks import check
from recipes._checks.runner import Failure, Runner
from recipes._runtime import Decision, Event, Options, state
from recipes.gate import chosen
from recipes.gate.retries import Retries


def run(
    event: Event, options: Options, paths: list[str], tree: Options, retries: Retries
) -> Decision:
    """A block, or else what the user should hear. `tree` is a current snapshot."""
    due = check.due(chosen.checks(event, options), paths)
    if not due:
        return Decision()
    runner = Runner(event, "gate", retries.occasion, event.started + chosen.BUDGET_SECONDS, tree)
    advisory = options.get("advisory", False)
    failures: list[Failure] = []
    for one in runner.in_order(due):
        failure = runner.failure(one)
        if failure is None:
            continue
        # Once the gate has let one failure go, the other checks run only to inform the user.
        if not (advisory or failures or failure.repeated) and retries.take():
            runner.remember(paths)
            reason = f"{failure.for_claude} (Attempt {retries.used} of {retries.limit}.)"
            return Decision("block", reason, rule="check-failed", message="\n".join(runner.news))
        failures.append(failure)
    runner.remember(paths)
    news = Decision(message="\n".join(runner.news), rule="check-not-run" if runner.news else "")
    if not failures:
        return news
    report = "\n".join([_why(failures[0], retries, advisory), *(f.for_user for f in failures)])
    if event.name == "PreToolUse" and not advisory:
        return Decision("ask", f"{report}\nCommit anyway?", rule="let-go").merged(news)
    if not state.first_time(event.session, f"{retries.occasion} {runner.content.digest()}"):
        return news
    return Decision(message=report, rule="advisory" if advisory else "let-go").merged(news)


def _why(first: Failure, retries: Retries, advisory: bool) -> str:
    if advisory or not retries.limit:
        return "hookgen: these checks fail:"
    if first.repeated:
        return "hookgen: Claude changed no file after a check failed. These still fail:"
    if retries.used == retries.limit:
        times = "once" if retries.limit == 1 else f"{retries.limit} times"
        return f"hookgen: Claude was sent back {times}, which is the limit. These still fail:"
    return "hookgen: the gate lost its count of retries, so it let go. These still fail:"
