"""The gate before Claude's `git commit`."""

from __future__ import annotations

import os

from recipes import _turn
from recipes._runtime import Decision, Event, Options, worktree
from recipes._shell import ParseError, arguments, calls
from recipes.gate.retries import Retries

_COMMITS_NOTHING = {"--dry-run", "--help", "-h"}


def run(event: Event, options: Options) -> Decision | None:
    top = _turn.top(event)
    folders = map(os.path.realpath, commit_folders(event.command, event.cwd))
    if os.path.realpath(top) not in map(worktree.top, folders):
        return None
    from recipes._turn import listing
    from recipes.gate import judge

    # The line may stage files before it commits, so the index does not say what goes in.
    changes = _turn.changes(event)
    paths = listing.within(
        top, event.project, listing.uncommitted(changes.now or _turn.current(event))
    )
    retries = Retries(event, f"commit {_turn.began(event)}", options)
    retries.start()
    decision = judge.run(event, options, paths, changes, retries)
    if decision.verdict == "block":
        decision.verdict = "deny"
        decision.reason = f"No part of this command ran, since it commits. {decision.reason}"
    return decision


def commit_folders(line: str, cwd: str) -> list[str]:
    """The folders in which a command line runs `git commit`."""
    try:
        started = calls.of(line, cwd)
    except ParseError:
        return []
    found = []
    for call in started:
        given = arguments.subcommand("git", call.args)
        commits = given.operands[:1] == ["commit"] and _COMMITS_NOTHING.isdisjoint(given.operands)
        if call.name == "git" and commits:
            found.append(os.path.normpath(os.path.join(call.cwd, *given.values("-C"))))
    return found
