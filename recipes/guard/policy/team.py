"""A team's own rules, from `guard.rules`."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase

from recipes._runtime import Decision, Options, patterns, worktree
from recipes.guard.effects.plan import Step
from recipes.guard.policy.places import Places, targets


def answers(places: Places) -> list[Decision]:
    found = []
    for rule in places.options["rules"]:
        name = rule.get("id") or "team-rule"
        if name not in places.options.get("off", ()) and _applies(rule, places):
            reason = rule.get("reason") or "Ask the user how the team wants this done."
            text = f"A rule of this project stops this. {reason} (hookgen guard: {name})"
            found.append(Decision(rule.get("decision") or "deny", text, rule=name))
    return found


def _applies(rule: Options, places: Places) -> bool:
    branches = _of_commands(rule["command"], places) if rule.get("command") else []
    if rule.get("paths"):
        changed = _of_changes(rule["paths"], places)
        branches = changed if branches or not rule.get("command") else []
    return any(fnmatchcase(branch, rule.get("branch") or "*") for branch in branches)


def _of_commands(phrase: str, places: Places) -> list[str]:
    """The branches that the calls which fit the phrase run on, or push to."""
    program, *wanted = phrase.split() or [""]
    branches = []
    for call in places.plan.calls:
        if os.path.basename(program) not in (call.name, os.path.basename(call.program)):
            continue
        from recipes.guard.commands import git, git_history, phrases

        verb, words, _ = git.subcommand(call) if call.name == "git" else ("", call.args, "")
        if phrases.fits(wanted, [verb, *words] if verb else words):
            branches.append(git_history.branch_of(call))
            branches += git_history.pushed_branches(call, words) if verb == "push" else []
    return branches


def _of_changes(wanted: list[str], places: Places) -> list[str]:
    from recipes.guard.policy.protected import reached

    return [
        _branch(effect.call, places)
        for effect in places.plan.effects
        if effect.kind in ("write", "delete", "move")
        for path in targets(effect)
        if any(patterns.matches(wanted, file) for file in reached(effect, path, places))
    ]


def _branch(call: Step | None, places: Places) -> str:
    tree = worktree.top(places.project)
    return (call.branch if call else "") or (worktree.branch(tree) if tree else "")
