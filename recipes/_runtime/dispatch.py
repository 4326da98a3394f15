"""Runs an event's recipes in order. One recipe's failure never stops another."""

from __future__ import annotations

import json
import os
import sys
import time

from recipes._runtime import limit, log, state
from recipes._runtime.agents import claude
from recipes._runtime.decision import Decision
from recipes._runtime.errors import BadInput
from recipes._runtime.event import Event, Json
from recipes._runtime.step import DEFAULT_TIMEOUT, RecipeStep

# An agent runs the call when a hook times out. So the recipes before the guard leave it some of
# the handler's time, and every recipe leaves some for the answer.
GUARD_SECONDS = 8
ANSWER_SECONDS = 2
# An own recipe that is told its time is up has this long to end, before its process is killed.
CLEAN_UP_SECONDS = 0.5


def steps(config: Json, event_name: str, arguments: list[str]) -> list[RecipeStep]:
    """What this process may run, from the handler's arguments after the event's name.

    `--only NAME` is a recipe with a process of its own. Each `--own FOLDER MATCHER` is one of the
    project's recipes; they come first, so that the guard judges what they rewrite.
    """
    listed = [RecipeStep(entry) for entry in config["dispatch"].get(event_name, [])]
    if arguments[:1] == ["--only"]:
        alone = [step for step in listed if step.recipe == arguments[1] and step.is_alone]
        # Its answer can quote a tool's output, so secrets are masked in it too.
        return alone + [step for step in listed if alone and step.recipe == "mask"]
    own = [
        RecipeStep({"recipe": os.path.basename(folder), "folder": folder, "matcher": matcher})
        for folder, matcher in zip(arguments[1::3], arguments[2::3])
    ]
    return own + [step for step in listed if not step.is_alone]


def run(event: Event, planned: list[RecipeStep]) -> list[Json]:
    """Merge each step's answer into `event.so_far`, and return what the log keeps of them."""
    disabled = event.config.get("disable", ())
    due = [step for step in planned if step.recipe not in disabled and _calls(step, event)]
    if event.config.get("untrusted") or event.config.get("weakened"):
        from recipes._runtime import trust

        if event.config["untrusted"]:
            due = [step for step in due if not step.runs_project_code]
        event.so_far = event.so_far.merged(Decision(message=trust.notice(event)))
    if not all(step.runs_in_every_copy for step in due):
        from recipes._runtime import copies

        taken = copies.run_elsewhere(event, [step.recipe for step in due if step.folder])
        due = [step for step in due if step.runs_in_every_copy or step.recipe not in taken]
    if not any(step.asks_on_failure for step in due):
        return [_run_step(step, event, None) for step in due]
    end = event.started + max(_timeout(step, event) for step in planned) - ANSWER_SECONDS
    return [
        _run_step(step, event, end - GUARD_SECONDS * _guard_is_among(due[index + 1 :]))
        for index, step in enumerate(due)
    ]


def _guard_is_among(later: list[RecipeStep]) -> bool:
    return any(step.asks_on_failure for step in later)


def _calls(step: RecipeStep, event: Event) -> list[Event]:
    """What the step runs on. An own recipe gets another agent's patch one change at a time."""
    seen = event.in_claudes_terms() if step.folder else [event]
    return [call for call in seen if _matches(step, call)]


def _matches(step: RecipeStep, event: Event) -> bool:
    try:
        return not event.subject or claude.matches(step.matcher, event.subject)
    except Exception:
        # The agent's regular expressions are not Python's, and the agent started this handler.
        return True


def _timeout(step: RecipeStep, event: Event) -> float:
    """The handler's timeout is the longest of its recipes'."""
    if not step.folder:
        return step.timeout
    from recipes._runtime import own

    written = own.settings(step.folder, event.name, "timeout")
    return max((float(value) for value in written if value.isdigit()), default=DEFAULT_TIMEOUT)


def _run_step(step: RecipeStep, event: Event, deadline: float | None) -> Json:
    began = time.monotonic()
    try:
        if deadline is None:
            decision = _call_each(step, event)
        elif step.folder and hasattr(os, "fork"):
            from recipes._runtime import isolated

            seconds = deadline - began + CLEAN_UP_SECONDS
            decision = isolated.call(lambda: _call_until(deadline, step, event), seconds)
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
    record: Json = {"recipe": step.recipe, **decision.details}
    record["decision"] = decision.verdict or ("error" if "error" in record else "pass")
    record["ms"] = log.since(began)
    if decision.rule:
        record["rule"] = decision.rule
    if decision.files:
        record["files"] = decision.files[:200]
    return record


def _call_until(deadline: float, step: RecipeStep, event: Event) -> Decision:
    try:
        with limit.seconds(deadline - time.monotonic()):
            return _call_each(step, event)
    except BaseException as error:
        return _after_failure(step, event, error)


def _call_each(step: RecipeStep, event: Event) -> Decision:
    calls = _calls(step, event)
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
        module = _load_own(step.folder)
        options = event.config.get("custom", {}).get(name, {})
    else:
        module = __import__(f"recipes.{name}", fromlist=["run"])
        options = event.config.get(name, {})
    decision = module.run(event, options)  # type: ignore[attr-defined]
    if decision is None:
        return Decision()
    if not isinstance(decision, Decision):
        raise TypeError(f"run() returned {type(decision).__name__}, not a Decision or None")
    # What cannot be encoded has to fail here, where it costs only this recipe's answer.
    json.dumps(vars(decision))
    return decision


def _load_own(folder: str) -> object:
    from importlib import util

    name = f"own_recipe_{state.key(folder)}"
    file = os.path.join(folder, "recipe.py")
    spec = util.spec_from_file_location(name, file, submodule_search_locations=[folder])
    assert spec and spec.loader
    sys.modules[name] = module = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _after_failure(step: RecipeStep, event: Event, error: BaseException) -> Decision:
    from recipes._runtime import failure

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
