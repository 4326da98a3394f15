"""Finds the house rules that apply to a tool call."""

from __future__ import annotations

import os

from recipes._runtime import Decision, Event, Options, patterns, worktree
from recipes._shell.arguments import Arguments
from recipes.guard.commands import phrases
from recipes.guard.effects.plan import CallPlan
from recipes.guard.house.content import Search, added_by
from recipes.guard.house.rule import EMPTY, Rule, in_force
from recipes.guard.policy.places import Places, targets
from recipes.guard.policy.protected import reached

# These spell long options with one dash, so `-cover` is not a bundle of short ones.
_UNBUNDLED = ("go", "find", "terraform", "tofu", "java", "openssl", "ffmpeg", "gcc", "xcodebuild")
# In a bundle, what follows one of these is its value.
_VALUED = {"git": "-m", "curl": "-X -H -d -o -u", "mysql": "-u -p -h -e"}


def answers(plan: CallPlan, event: Event, options: Options) -> tuple[list[Decision], str]:
    """Each rule's answer, and a message for the user about rules that could not be applied."""
    places, search = Places(plan, event, options), Search(event)
    found = []
    for rule in in_force(options):
        if rule.is_empty:
            search.faults[rule.title] = EMPTY
        if not _fits(rule, places):
            continue
        if not rule.content:
            found.append(rule.answer())
        elif file := _gaining_content(rule, places, search):
            found.append(rule.answer(f", as it adds a line to {file} that matches {rule.content}"))
    return found, search.news()


def current_branch(event: Event) -> str:
    tree = worktree.top(event.project)
    return worktree.branch(tree) if tree else ""


def covers(rule: Rule, relative: str) -> bool:
    """Whether a rule's `content` is looked for in a file of the project."""
    return bool(relative) and (not rule.paths or patterns.matches(rule.paths, relative))


def _fits(rule: Rule, places: Places) -> bool:
    """Whether all the rule's conditions but `content` hold."""
    if rule.tool and not patterns.matches(rule.tool.split("|"), places.event.tool):
        return False
    branches = _of_commands(rule.command, places.plan) if rule.command else []
    if rule.paths and (branches or not rule.command):
        branches = _of_changes(rule.paths, places)
    elif not rule.command and (rule.tool or rule.content):
        branches = [current_branch(places.event)]
    return any(map(rule.holds_on, branches))


def _gaining_content(rule: Rule, places: Places, search: Search) -> str:
    for file in places.event.written:
        relative = places.relative(os.path.realpath(file.path))
        if covers(rule, relative) and search.matching(rule, added_by(file)):
            return relative
    return ""


def _of_commands(phrase: str, plan: CallPlan) -> list[str]:
    """The branches that the calls which fit the phrase run on, or push to."""
    program, *wanted = phrase.split()
    branches = []
    for call in plan.calls:
        if os.path.basename(program) not in (call.name, os.path.basename(call.program)):
            continue
        from recipes.guard.commands import git, git_history

        verb, words, _ = git.subcommand(call) if call.name == "git" else ("", call.args, "")
        if _has(call.name, wanted, [verb, *words] if verb else words):
            branches.append(git_history.branch_of(call))
            branches += git_history.pushed_branches(call, words) if verb == "push" else []
    return branches


def _has(program: str, wanted: list[str], words: list[str]) -> bool:
    """Short options count however they are bundled: `-rf` is found in `-fvr` and in `-r -f`."""
    if program in _UNBUNDLED:
        return phrases.fits(wanted, words)
    given = Arguments(words, _VALUED.get(program, "")).options
    rest = []
    for part in wanted:
        short = [one for one in part.split("|") if one[:1] == "-" and one[1:].isalpha()]
        if not any(all(f"-{letter}" in given for letter in one[1:]) for one in short):
            rest.append("|".join(one for one in part.split("|") if one not in short))
    return all(rest) and phrases.fits(rest, words)


def _of_changes(wanted: list[str], places: Places) -> list[str]:
    return [
        (effect.call and effect.call.branch) or current_branch(places.event)
        for effect in places.plan.effects
        if effect.kind in ("write", "delete", "move")
        for path in targets(effect)
        if any(patterns.matches(wanted, file) for file in reached(effect, path, places))
    ]
