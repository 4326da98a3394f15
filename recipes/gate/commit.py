"""The gate before Claude's `git commit`."""

from __future__ import annotations

import os

from recipes import _shell, _turn
from recipes._runtime import Decision, Event, Options, worktree
from recipes.gate.retries import Retries

_WRAPPERS = ("env", "command", "exec", "nice", "nohup", "time", "timeout", "xargs")
_SHELLS = ("sh", "bash", "zsh", "dash")
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_COMMITS_NOTHING = ("--dry-run", "--help", "-h")


def run(event: Event, options: Options) -> Decision | None:
    top = _turn.top(event)
    if not any(_same_tree(folder, top) for folder in commit_folders(event.command, event.cwd)):
        return None
    from recipes._turn import snapshot
    from recipes.gate import judge

    # The line may stage files before it commits, so the index does not say what goes in.
    tree = snapshot.take(top, event.project)
    paths = snapshot.within(top, event.project, snapshot.uncommitted(tree))
    retries = Retries(event, f"commit {_turn.began(event)}", options)
    retries.start()
    decision = judge.run(event, options, paths, tree, retries)
    if decision.verdict == "block":
        decision.verdict = "deny"
        decision.reason = f"No part of this command ran, since it commits. {decision.reason}"
    return decision


def commit_folders(line: str, cwd: str) -> list[str]:
    """The folders in which a command line runs `git commit`."""
    try:
        commands = _shell.commands(_shell.parse(line))
    except _shell.ParseError:
        return []
    found = []
    for command in commands:
        words = _unwrapped([word.literal or "" for word in command.words])
        program = _name(words[0]) if words else ""
        if program == "cd" and len(words) > 1:
            cwd = os.path.join(cwd, os.path.expanduser(words[-1]))
        elif program in _SHELLS and len(words) > 2 and words[-2].endswith("c"):
            found += commit_folders(words[-1], cwd)
        elif program == "git" and (folder := _commit_folder(words[1:], cwd)):
            found.append(os.path.normpath(folder))
    return found


def _unwrapped(words: list[str]) -> list[str]:
    if not words or _name(words[0]) not in _WRAPPERS:
        return words
    return next((words[at:] for at, w in enumerate(words) if _name(w) in ("git", *_SHELLS)), [])


def _name(program: str) -> str:
    return os.path.basename(program).removesuffix(".exe")


def _commit_folder(arguments: list[str], folder: str) -> str:
    rest = iter(arguments)
    for word in rest:
        if not word.startswith("-"):
            return folder if word == "commit" and set(rest).isdisjoint(_COMMITS_NOTHING) else ""
        value = next(rest, "") if word in _GIT_OPTIONS_WITH_VALUE else ""
        if word == "-C":
            folder = os.path.join(folder, os.path.expanduser(value))
    return ""


def _same_tree(folder: str, top: str) -> bool:
    return worktree.top(os.path.realpath(folder)) == os.path.realpath(top)
