"""The gate before Claude's `git commit`."""

from __future__ import annotations

import os

from recipes._journal import Journal
from recipes._runtime import Decision, Event, Options, worktree
from recipes._shell import ParseError, arguments, calls, powershell
from recipes.gate.stop import Retries

_COMMITS_NOTHING = {"--dry-run", "--help", "-h"}


def run(event: Event, options: Options) -> Decision | None:
    journal = event.shared(Journal)
    line = powershell.as_bash(event.command) if event.shell == "powershell" else event.command
    folders = map(os.path.realpath, commit_folders(line, event.cwd))
    if journal.turn is None or os.path.realpath(journal.top) not in map(worktree.top, folders):
        return None
    from recipes.gate import judge

    retries = Retries(event, f"commit {journal.turn.began}", options)
    retries.start()
    decision = judge.run(event, options, retries)
    if decision.verdict == "block":
        decision.verdict = "deny"
        decision.reason = (
            "This command was blocked because it includes `git commit` and a check has not passed. "
            f"None of it ran.\n\n{decision.reason}"
        )
    elif decision.rule == "let-go" and not options["advisory"]:
        question = f"{decision.message}\nCommit anyway?"
        return Decision("ask", question, rule="let-go", details=decision.details)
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
