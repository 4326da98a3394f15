"""The gate before Claude's `git commit`."""

from __future__ import annotations

import os

from recipes._journal import Journal
from recipes._runtime import Decision, Event, Options, worktree
from recipes._shell import git_command
from recipes.gate.stop import Retries


def run(event: Event, options: Options) -> Decision | None:
    journal = event.shared(Journal)
    folders = map(os.path.realpath, commit_folders(event.command, event.cwd, event.shell))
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


def commit_folders(line: str, cwd: str, shell: str = "bash") -> list[str]:
    """Return the folders in which a command line runs `git commit`."""
    commands = git_command.acting_in(line, cwd, shell)
    return [os.path.normpath(git.folder) for git in commands if git.verb == "commit"]
