"""Runs an event's recipes in order. One recipe's failure never stops another."""

from __future__ import annotations

import json
import os
import time

from recipes._runtime import BadInput, Decision, Event, log, schedule, state
from recipes._runtime.schedule import DEFAULT_TIMEOUT, RecipeStep

# An agent runs the call when a hook times out. So the recipes before the guard leave it some of
# the handler's time, and every recipe leaves some for the answer.
GUARD_SECONDS = 8
ANSWER_SECONDS = 2
# An own recipe that is told its time is up has this long to end, before its process is killed.
CLEAN_UP_SECONDS = 0.5


def run(event: Event, planned: list[RecipeStep]) -> list[dict[str, object]]:
    """Merge each step's answer into `event.so_far`, and return what the log keeps of them."""
    due = schedule.due(event, planned)
    if not any(step.asks_on_failure for step in due):
        return [_run_step(step, event, None) for step in due]
    end = event.started + max(_timeout(step, event) for step in planned) - ANSWER_SECONDS
    records = []
    for index, step in enumerate(due):
        guard_follows = any(later.asks_on_failure for later in due[index + 1 :])
        records.append(_run_step(step, event, end - GUARD_SECONDS if guard_follows else end))
    return records


def _timeout(step: RecipeStep, event: Event) -> float:
    """Return a step's timeout. The handler's own is the longest of these."""
    if not step.folder:
        return step.timeout
    from recipes._runtime import own

    written = own.settings(step.folder, event.name, "timeout")
    return max((float(value) for value in written if value.isdigit()), default=DEFAULT_TIMEOUT)


def _run_step(step: RecipeStep, event: Event, deadline: float | None) -> dict[str, object]:
    began = time.monotonic()
    try:
        if deadline is None:
            decision = _call_each(step, event)
        elif step.folder and hasattr(os, "fork"):
            from recipes._runtime import own

            seconds = deadline - began + CLEAN_UP_SECONDS
            decision = own.isolated(lambda: _call_until(deadline, step, event), seconds)
        else:
            decision = _call_until(deadline, step, event)
        merged = event.so_far.merged(decision)
        if decision.updated_input is not None:
            event.tool_input = decision.updated_input
        if decision.updated_result is not None:
            event.result = decision.updated_result
    except BaseException as error:
        decision = _after_failure(step, event, error)
        merged = event.so_far.merged(decision)
    event.so_far = merged
    record: dict[str, object] = {"recipe": step.recipe, **decision.details}
    record["decision"] = decision.verdict or ("error" if "error" in record else "pass")
    record["ms"] = log.since(began)
    if decision.rule:
        record["rule"] = decision.rule
    if decision.files:
        record["files"] = decision.files[:200]
    return record


def _call_until(deadline: float, step: RecipeStep, event: Event) -> Decision:
    from recipes._runtime import limit

    try:
        with limit.seconds(deadline - time.monotonic()):
            return _call_each(step, event)
    except BaseException as error:
        return _after_failure(step, event, error)


def _call_each(step: RecipeStep, event: Event) -> Decision:
    calls = step.calls(event)
    if calls == [event]:
        return _call(step, event)
    decision = Decision()
    for call in calls:
        decision = decision.merged(_call(step, call))
    # A new input for one change cannot be put back into the patch.
    decision.updated_input = None
    return decision


def _call(step: RecipeStep, event: Event) -> Decision:
    name = step.recipe
    if step.folder:
        from recipes._runtime import own

        module = own.load(step.folder)
        options = event.config.get("custom", {}).get(name, {})
    else:
        module = __import__(f"recipes.{name}", fromlist=["run"])
        options = event.config.get(name, {})
    decision = module.run(event, options)  # type: ignore[attr-defined]
    if decision is None:
        return Decision()
    if not isinstance(decision, Decision):
        raise TypeError(f"run() returned {type(decision).__name__}, not a Decision or None")
    # Fail here if the answer is not valid JSON, so that the other recipes' answers survive.
    json.dumps(vars(decision))
    return decision


def _after_failure(step: RecipeStep, event: Event, error: BaseException) -> Decision:
    from recipes._runtime import failure, limit

    name, cause = step.recipe, failure.describe(error, event)
    fix = f"Fix it in {step.folder}" if step.folder else "Run: hookgen doctor --fix"
    text = f"hookgen: {name} failed ({cause}). {fix}"
    if isinstance(error, BadInput):
        text = f"hookgen: {name}: {error}"
    elif isinstance(error, limit.TooSlow):
        text = f"hookgen: {name} took too long, and was stopped. Run: hookgen doctor"
    message = text if state.first_time(event.session, text) else ""
    if step.asks_on_failure:
        reason = f"{text}\nThis call was not checked."
        return Decision("ask", reason, rule="failed", message=message, details={"error": cause})
    return Decision(message=message, details={"error": cause})
