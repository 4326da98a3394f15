"""Redirections that lose a file's text as surely as a delete does."""

from __future__ import annotations

import os

from recipes.guard.effects.shell import Process

_START_UP = (".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".zshenv", ".gitconfig")


def redirected(call: Process, target: str) -> None:
    """What `> target` costs, beyond being a write."""
    home = os.path.normpath(os.path.expanduser("~"))
    if target.endswith(_START_UP) and os.path.dirname(call.resolve(target)) == home:
        call.touch("delete", target)  # It was nearly always meant to be `>>`.
    elif _loses_old_text(call, target):
        wipes(call, target)


def _loses_old_text(call: Process, target: str) -> bool:
    """Whether the target gets nothing, or a commit's text. `sort a > a` empties its own input."""
    if call.name == "git":
        return "show" in call.args or "cat-file" in call.args
    is_silent = call.name in (":", "true") or call.args == ["/dev/null"]
    return is_silent or (target in call.args and call.name not in ("echo", "printf"))


def wipes(call: Process, path: str) -> None:
    """The call leaves a file empty, or as it was in some commit."""
    file = call.resolve(path)
    if os.path.isfile(file) and not call.is_remote and not call.shell.is_saved(file):
        call.risk("git-discard", "text", [file]).path = os.path.dirname(file)
        call.risk("delete-data", "data", [file])
