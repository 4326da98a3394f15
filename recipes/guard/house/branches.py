"""Finds the names of the branches that a tool call would make."""

from __future__ import annotations

import os

from recipes._runtime.git import known
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.commands import git, git_history
from recipes.guard.effects.shell import UNSET, Process
from recipes.guard.policy.places import Places

_NAMING_OPTIONS = {
    "checkout": "-b -B --orphan",
    "switch": "-c -C --create --force-create --orphan",
    "worktree": "-b -B",
}
_RENAMING = "-m -M -c -C --move --copy"
# With any other option, `git branch` lists, deletes or configures.
_WHILE_CREATING = f"{_RENAMING} -f --force -t --track --no-track -q --quiet"
_MCP_FIELDS = ("branch", "branch_name", "branchName", "name")


def made_by(places: Places) -> list[tuple[str, Process | None]]:
    """Return each new branch's name, with the command that makes it."""
    event = places.event
    named: list[tuple[str, Process | None]] = []
    if "create" in event.action.lower() and "branch" in event.action.lower():
        named += [
            (str(event.arguments[key]), None) for key in _MCP_FIELDS if key in event.arguments
        ]
    for call in places.plan.calls:
        named += [(name, call) for name in _named_by(call)]
    return [
        (name, call)
        for name, call in named
        if name and UNSET not in name and not name.startswith(UNKNOWN)
        if not known.has_branch(places.project, name)
    ]


def _named_by(call: Process) -> list[str]:
    if call.name == "gh" and call.args[:2] == ["issue", "develop"]:
        return Arguments(call.args, "-n --name").values("-n --name")
    if call.name != "git":
        return []
    verb, words, _ = git.subcommand(call)
    naming = _NAMING_OPTIONS.get(verb, "")
    given = Arguments(words, naming)
    operands = given.operands
    if given.values(naming):
        return given.values(naming)
    if verb == "branch" and set(given.options) <= set(_WHILE_CREATING.split()):
        return operands[-1:] if given.has(_RENAMING) else operands[:1]
    if verb == "worktree" and len(operands) == 2 and operands[0] == "add":
        return [] if given.has("-d --detach") else [os.path.basename(operands[1].rstrip("/"))]
    if verb == "stash" and operands[:1] == ["branch"]:
        return operands[1:2]
    if verb in ("push", "fetch"):
        renamed = [spec for spec in operands[1:] if spec.find(":") > 0 and "refs/tags/" not in spec]
        names = git_history.pushed_branches(call, ["remote", *renamed]) if renamed else []
        return [name for name in names if not name.startswith("refs/")]
    if verb == "update-ref" and not given.has("-d"):
        refs = [ref for ref in operands[:1] if ref.startswith("refs/heads/")]
        return [ref.removeprefix("refs/heads/") for ref in refs]
    return []
