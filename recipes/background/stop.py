"""One background run: wait until the tree is free, check it, and decide whether to wake Claude."""

from __future__ import annotations

from recipes._checks import check
from recipes._checks.runner import CheckRunner
from recipes._checks.work import Work
from recipes._journal import Journal
from recipes._runtime import Decision, Event, Options, agent_settings, config, state

# The handler has an hour, for the wait behind another run too.
BUDGET_SECONDS = 3540


def run(event: Event, options: Options) -> Decision | None:
    checks = check.from_entries(entries(event, options), event.project)
    journal, deadline = event.shared(Journal), event.started + BUDGET_SECONDS
    # If the gate sent Claude back, the next stop starts this again.
    if not checks or not journal.really_stopped(deadline) or journal.turn is None:
        return None
    # Count changes from the user's prompt, so that a wake-up still covers the failing work.
    request = journal.turn.requested
    if all(change.ignored for change in journal.changes_since(request)):
        return None
    if not options["outside_sandbox"] and agent_settings.sandbox_is_on(event):
        return _in_the_sandbox(event)
    # Conversations share the lock: two runs in one tree would fight over ports and build folders.
    if not state.hold_lock(state.path("background", f"lock-{state.key(journal.top)}"), deadline):
        return Decision(rule="busy")
    journal.look_again()
    runner = CheckRunner(Work(event, "background"), checks, str(request), deadline)
    runner.judge(stop_at_failure=True)
    if not runner.failed:
        return runner.decision()
    return _after_failure(runner, request, options["max_wakes"]).merged(runner.decision())


def entries(event: Event, options: Options) -> Options:
    found = dict(options["checks"])
    if options["command"]:
        found["slow"] = {"run": options["command"], **found.get("slow", {})}
        config.completed(event.folder, "background", {"checks": found})
    return found


def _in_the_sandbox(event: Event) -> Decision:
    text = (
        "hookgen: the sandbox is on, and background checks would run outside it, so none ran. "
        "To allow them, set background.outside_sandbox in .claude/hookgen.local.json."
    )
    return Decision(message=text if state.first_time(event.session, text) else "", rule="sandbox")


def _after_failure(runner: CheckRunner, request: float, max_wakes: int) -> Decision:
    from recipes._checks import report

    event, then, now = runner.work.event, runner.work, runner.work.again()
    failed = [found for found in runner.failed if now.mark(found.check) == then.mark(found.check)]
    if not failed:
        return Decision(rule="outdated")
    fresh = [verdict for verdict in failed if verdict.sends_back]
    if fresh and _take_wake(event, request, max_wakes):
        return Decision("block", report.for_claude(then, fresh), rule="check-failed")
    heading = f"a background check fails, and {event.agent_title} was not woken:"
    text = report.for_user(heading, failed)
    return Decision(message=text, rule="let-go", details={"gave_up": True})


def _take_wake(event: Event, request: float, limit: int) -> bool:
    """Count a wake-up since the user's `request`. A count that cannot be stored wakes nobody."""
    file = state.path(event.session, f"background-wakes-{state.key(str(request))}")
    count = state.read(file) or 0
    return count < limit and state.write(file, count + 1)
