"""One background run: wait until the tree is free, check it, and decide whether to wake Claude."""

from __future__ import annotations

from recipes import _turn
from recipes._checks import check
from recipes._runtime import Decision, Event, Json, Options, config, lock, state
from recipes._turn import listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._turn.compare import Changes

# The handler has an hour, for the wait behind another run too.
BUDGET_SECONDS = 3540


def run(event: Event, options: Options) -> Decision | None:
    checks = check.from_entries(entries(event, options), event.project)
    if not checks:
        return None
    top, changes = _turn.top(event), _turn.changes(event)
    # A turn that a failure woke goes on with the work of the turn that failed.
    paths = sorted({*listing.within(top, event.project, changes.files), *_wakes(event)["paths"]})
    due = check.due(checks, paths)
    deadline = event.started + BUDGET_SECONDS
    # A turn that the gate sends back stops again, and starts this afresh.
    if not due or not _turn.really_stopped(event, deadline):
        return None
    # Conversations share the lock: two runs in one tree would fight over ports and build folders.
    if not lock.hold(state.path("background", f"lock-{state.key(top)}"), deadline):
        return Decision(rule="busy")
    return _check(event, options, due, paths, changes, deadline)


def entries(event: Event, options: Options) -> Json:
    found = dict(options["checks"])
    if options["command"]:
        found["slow"] = {"run": options["command"], **found.get("slow", {})}
        config.completed(event.folder, "background", {"checks": found})
    return found


def _check(
    event: Event,
    options: Options,
    due: list[check.Check],
    paths: list[str],
    changes: Changes,
    deadline: float,
) -> Decision:
    from recipes._checks import report
    from recipes._checks.runner import Runner
    from recipes._checks.verdict import FAILED
    from recipes._checks.work import Work

    top, turn, request = _turn.top(event), _turn.began(event), _turn.requested(event)
    work = Work.of(event, paths, request or 0, changes)
    runner = Runner(work, "background", str(request), deadline)
    failure = None
    for failure in (one for one in runner.judge(due) if one.result == FAILED):
        if not failure.is_repeat:
            break
    if _turn.began(event) != turn:
        work.paths += listing.within(top, event.project, _turn.changes(event).files)
    edits = runner.remember(others_may_edit=True)
    if failure is None:
        answer = Decision()
    elif any(map(failure.check.covers, edits)):
        answer = Decision(rule="outdated")
    elif not failure.is_repeat and _take_wake(event, options["max_wakes"], paths):
        answer = Decision("block", report.for_claude(failure), rule="check-failed")
    else:
        heading = f"hookgen: a background check fails, and {event.agent_title} was not woken:"
        answer = Decision(message=f"{heading}\n{report.for_user(failure)}", rule="let-go")
    return answer.merged(runner.decision())


def _wakes(event: Event) -> Json:
    """How often Claude was woken since the user last wrote, and for which changed `paths`."""
    fresh: Json = {"request": _turn.requested(event), "count": 0, "paths": []}
    found = state.read(state.path(event.session, "background-wakes"))
    is_current = isinstance(found, dict) and found.get("request", 0) == fresh["request"]
    return {**fresh, **found} if is_current else fresh


def _take_wake(event: Event, limit: int, paths: list[str]) -> bool:
    """A count that cannot be stored wakes nobody."""
    wakes = _wakes(event)
    if wakes["request"] is None or wakes["count"] >= limit:
        return False
    taken = {**wakes, "count": wakes["count"] + 1, "paths": paths}
    return state.write(state.path(event.session, "background-wakes"), taken)
