"""Adds up runs for `hookgen log --stats`, from the log's fields and never from a message."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from hookgen.history.runs import BLOCKS, LoggedRun, RecipeRun

_STOP_EVENTS = ("Stop", "SubagentStop")
_AFTER_A_CALL = ("PostToolUse", "PostToolUseFailure")
_NO_NEW_FAILURE = ("passed", "cached", "known", "flaky")


@dataclass
class RuleTotal:
    rule: str
    stops: int = 0
    allowed: int = 0


@dataclass
class RecipeTotal:
    """One row of `--stats --json`, for a recipe or a traced hook."""

    recipe: str
    calls: int = 0
    blocks: int = 0
    asks: int = 0
    errors: int = 0
    median_ms: float = 0
    slowest_ms: float = 0
    waited_ms: float = 0
    rules: list[RuleTotal] = field(default_factory=list)
    send_backs: int = 0
    fixed: int = 0
    masked: int = 0
    undos: int = 0


History = list[tuple[LoggedRun, RecipeRun]]


def by_recipe(runs: list[LoggedRun], logged: list[LoggedRun]) -> list[RecipeTotal]:
    """Add up `runs`. `logged` is the whole log, which shows the calls that went ahead."""
    went_ahead = {run.call for run in logged if run.event in _AFTER_A_CALL and run.call}
    histories: dict[str, History] = defaultdict(list)
    for run in runs:
        for step in run.recipes:
            histories[step.recipe].append((run, step))
    return [_total(name, histories[name], went_ahead) for name in sorted(histories)]


def _total(recipe: str, history: History, went_ahead: set[str]) -> RecipeTotal:
    total = RecipeTotal(recipe, rules=_rules(history, went_ahead))
    total.send_backs, total.fixed = _send_backs(history)
    times = []
    for run, step in history:
        if run.source == "verb":
            total.undos += run.event == "undo"
            continue
        times.append(step.ms)
        total.calls += 1
        total.blocks += step.decision in BLOCKS
        total.asks += step.decision == "ask"
        total.errors += step.decision in ("error", "killed") or bool(step.error)
        total.masked += step.masked
        if run.mode != "background":
            total.waited_ms = round(total.waited_ms + step.ms, 1)
    if times:
        total.median_ms, total.slowest_ms = round(statistics.median(times), 1), max(times)
    return total


def _rules(history: History, went_ahead: set[str]) -> list[RuleTotal]:
    """Count each rule's stops, and as allowed those whose call ran or that `allow` followed."""
    totals: dict[str, RuleTotal] = {}
    for run, step in history:
        name = step.rule or step.recipe
        total = totals.setdefault(name, RuleTotal(name))
        if run.event == "allow":
            total.allowed = min(total.allowed + 1, total.stops)
        elif step.decision in (*BLOCKS, "ask") and run.event not in _STOP_EVENTS:
            total.stops += 1
            total.allowed += step.decision == "ask" and run.call in went_ahead
    stopping = [total for total in totals.values() if total.stops]
    return sorted(stopping, key=lambda total: -total.stops)


def _send_backs(history: History) -> tuple[int, int]:
    """Count the send-backs, and those whose checks passed at a later stop of the conversation."""
    sent = fixed = 0
    # By conversation, the checks that failed at each send-back that is not settled yet.
    waiting: dict[str, list[set[str]]] = defaultdict(list)
    for run, step in history:
        if run.event not in _STOP_EVENTS:
            continue
        if step.decision == "block" or step.sent_back:
            sent += 1
            waiting[run.session].append({c.name for c in step.checks if c.result == "failed"})
        elif step.gave_up:
            waiting[run.session].clear()
        elif step.decision == "pass":
            good = {check.name for check in step.checks if check.result in _NO_NEW_FAILURE}
            still_failing = [names for names in waiting[run.session] if not names <= good]
            fixed += len(waiting[run.session]) - len(still_failing)
            waiting[run.session] = still_failing
    return sent, fixed
