"""Judges credentials that are about to be written into a file."""

from __future__ import annotations

import os

from recipes._credentials import Finder
from recipes._runtime import Decision, Event, Options, patterns, text, worktree
from recipes._runtime.git import status

MAX_FILE_BYTES = 20_000_000


def judge(file: str, added: str, event: Event, options: Options, finder: Finder) -> Decision | None:
    path = os.path.realpath(file)
    tree = worktree.top(os.path.dirname(path))
    if not tree or ".git" in os.path.relpath(path, tree).split(os.sep):
        return None
    project = os.path.realpath(event.project)
    name = os.path.relpath(path, project if project in worktree.parents(path) else tree)
    name = name.replace(os.sep, "/")
    if patterns.matches(options["exclude"], name) or status.ignored_among(tree, [path]):
        return None
    # Opening a named pipe would never return.
    is_readable = os.path.isfile(path) and os.access(path, os.R_OK)
    current = text.read(path, MAX_FILE_BYTES) if is_readable else ""
    # One that is in the file already has leaked, and refusing would only stop work on the file.
    known = {found.text for found in finder.find(current)}
    new = next((found for found in finder.find(added) if found.text not in known), None)
    if not new:
        return None
    reason = (
        f"hookgen stopped this: it would put {new.name} into {name}, which git would track "
        f"({new.kind}). Read the value from an environment variable or a git-ignored file, and "
        "use a placeholder in examples. If it is no secret, ask the user to add the file to "
        "secrets.exclude in .claude/hookgen.json."
    )
    return Decision("deny", reason, rule=new.kind)
