"""Finds the house rules that apply to a tool call."""

from __future__ import annotations

import os

from recipes._runtime import patterns, worktree
from recipes._runtime.git import history
from recipes.guard.effects.shell import Process
from recipes.guard.house import commands, lines
from recipes.guard.house.rule import EMPTY, HouseRule
from recipes.guard.house.search import Search
from recipes.guard.policy.objection import Objection
from recipes.guard.policy.places import Places, targets
from recipes.guard.policy.protected import reached


class Match:
    """A command or a file that meets a rule's conditions, and the branches that it concerns."""

    def __init__(self, branches: list[str], call: Process | None, path: str = "") -> None:
        self.branches = branches
        self.call = call
        self.path = path
        self.detail = ""


def objections(rules: list[HouseRule], places: Places, search: Search) -> list[Objection]:
    found = []
    for rule in rules:
        for match in matches(rule, places, search):
            if any(map(rule.holds_on, match.branches)):
                found.append(
                    Objection(rule.answer(match.detail), rule.name, match.path, match.call)
                )
    return found


def matches(rule: HouseRule, places: Places, search: Search) -> list[Match]:
    """Return what meets all of a rule's conditions but `branch`."""
    if rule.is_empty:
        search.faults[rule.title] = EMPTY
        return []
    if rule.tool and not patterns.matches(rule.tool.split("|"), places.event.tool):
        return []
    found = _commands(rule, places, search) if rule.command else None
    if found == []:
        return []
    if rule.new_branch:
        return _new_branches(rule, places, search)
    if rule.content:
        return _added_content(rule, places, search)
    if rule.paths or rule.reads:
        return _changes(rule, places) + _reads(rule, places)
    return found or [Match([branch_at(places.project)], None)]


def branch_at(path: str, call: Process | None = None) -> str:
    """Return the branch of the worktree that holds `path`, after any switch before `call`."""
    tree = worktree.top(path)
    if call and call.branch and worktree.top(os.path.realpath(call.cwd)) == tree:
        return call.branch
    return history.branch(tree) if tree else ""


def in_project(path: str, places: Places) -> str:
    """Return a path as patterns see it. One in another worktree counts as this worktree's."""
    tree = worktree.top(places.project)
    is_elsewhere = tree and worktree.top(path) not in ("", tree)
    return places.relative((is_elsewhere and worktree.same_in(tree, path)) or path)


def _commands(rule: HouseRule, places: Places, search: Search) -> list[Match]:
    found = []
    for call in places.plan.calls:
        if not commands.fits(rule.command, call):
            continue
        # The guard follows `bun -e` as node, and `shutil.copy` as cp. Neither program runs.
        is_stand_in = call.started_by and call.program not in places.event.command
        if is_stand_in and places.event.shell == "bash":
            continue
        if rule.expressions and not search.selects(rule, *commands.texts(call)):
            continue
        found.append(Match(commands.branches(call), call))
    return found


def _new_branches(rule: HouseRule, places: Places, search: Search) -> list[Match]:
    from recipes.guard.house import branches

    found = []
    for name, call in branches.made_by(places):
        if search.selects(rule, [name], []):
            found.append(Match([branch_at(places.project)], call))
            found[-1].detail = f", as it makes a branch named {name}"
    return found


def _added_content(rule: HouseRule, places: Places, search: Search) -> list[Match]:
    found = []
    for file in places.event.written:
        path = os.path.realpath(file.path)
        relative = in_project(path, places)
        if rule.covers(relative) and search.matching(rule, "content", lines.added_by(file)):
            found.append(Match([branch_at(path)], None, path))
            found[-1].detail = f", as it adds a line to {relative} that matches {rule.content}"
    return found


def _changes(rule: HouseRule, places: Places) -> list[Match]:
    found = []
    for effect in places.plan.effects:
        if not rule.paths or effect.kind not in ("write", "delete", "move"):
            continue
        for path in targets(effect):
            if any(map(rule.covers, reached(effect, path, in_project(path, places), places))):
                found.append(Match([branch_at(path, effect.call)], effect.call, path))
    return found


def _reads(rule: HouseRule, places: Places) -> list[Match]:
    if not rule.reads:
        return []
    from recipes.guard.house import reads

    def is_covered(path: str) -> bool:
        relative = in_project(path, places)
        if not relative:
            # Only a pattern that starts at the home folder reaches outside the project.
            at_home = [pattern for pattern in rule.reads if pattern.lstrip("!").startswith("~/")]
            return patterns.matches(at_home, path.replace(places.home, "~", 1).replace(os.sep, "/"))
        return patterns.matches(rule.reads, relative + "/" * os.path.isdir(path))

    found = []
    for path in filter(is_covered, reads.of_call(places)):
        found.append(Match([branch_at(path)], None, path))
        found[-1].detail = f", as it reads {places.relative(path) or path}"
    return found
