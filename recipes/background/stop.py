"""One background run: wait for a turn at the tree, check it, and decide whether to wake Claude."""

from __future__ import annotations

from recipes import _turn
from recipes._checks import check
from recipes._runtime import Decision, Event, Options, state
from recipes._turn import lock, snapshot

# The handler has an hour, for the wait behind another run too.
BUDGET_SECONDS = 3540
DEFAULT_TIMEOUT = 1800
DEFAULT_MAX_WAKES = 2


def run(event: Event, options: Options) -> Decision | None:
    checks = check.from_entries(entries(options), event.project, DEFAULT_TIMEOUT)
    top = _turn.top(event)
    paths = snapshot.within(top, event.project, _turn.changes(event).files) if checks else []
    due = check.due(checks, paths)
    deadline = event.started + BUDGET_SECONDS
    # A turn that the gate sends back stops again, and starts this afresh.
    if not due or not _turn.really_stopped(event, deadline):
        return None
    # Conversations share the lock: two runs in one tree would fight over ports and build folders.
    if not lock.hold(state.path("background", f"lock-{state.key(top)}"), deadline):
        return Decision(rule="busy")
    return _check(event, options, due, paths, deadline)


def entries(options: Options) -> Options:
    found = dict(options.get("checks", {}))
    if options.get("command"):
        found["slow"] = {"run": options["command"], **found.get("slow", {})}
    return found


def _check(
    event: Event, options: Options, due: list[check.Check], paths: list[str], deadline: float
) -> Decision:
    from recipes._checks.runner import Runner

    turn = _turn.began(event)
    runner = Runner(event, "background", str(_turn.requested(event)), deadline)
    failures = (runner.failure(one) for one in runner.in_order(due))
    failure = next((one for one in failures if one and not one.repeated), None)
    if _turn.began(event) != turn:
        paths = paths + snapshot.within(_turn.top(event), event.project, _turn.changes(event).files)
    edits = runner.remember(paths)
    news = "\n".join(runner.news)
    if failure is None:
        return Decision(message=news, rule="check-not-run" if news else "")
    if any(map(failure.check.covers, edits)):
        runner.forget_failure(failure.check)
        return Decision(message=news, rule="outdated")
    if _take_wake(event, options.get("max_wakes", DEFAULT_MAX_WAKES)):
        return Decision("block", failure.for_claude, message=news, rule="check-failed")
    report = f"hookgen: a background check fails, and Claude was not woken:\n{failure.for_user}"
    return Decision(message=f"{report}\n{news}".strip(), rule="let-go")


def _take_wake(event: Event, limit: int) -> bool:
    """Only the user's next prompt renews the count, and a count that is lost wakes nobody."""
    request = _turn.requested(event)
    file = state.path(event.session, "background-wakes")
    found = state.read(file)
    used = found.get(str(request), 0) if isinstance(found, dict) else 0
    return request is not None and used < limit and state.write(file, {str(request): used + 1})
