"""Redirections and reversed patches that lose a file's text as surely as a delete does."""

from __future__ import annotations

import os

from recipes._runtime import worktree
from recipes.guard.effects import Arguments, Call

_START_UP = (".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".zshenv", ".gitconfig")


def redirected(call: Call, target: str) -> None:
    """What `> target` costs, beyond being a write."""
    if target.endswith(_START_UP) and os.path.dirname(call.resolve(target)) == _home():
        call.touch("delete", target)  # It was nearly always meant to be `>>`.
    elif _loses_old_text(call, target):
        wipes(call, target)


def _home() -> str:
    return os.path.normpath(os.path.expanduser("~"))


def _loses_old_text(call: Call, target: str) -> bool:
    """Whether the target gets nothing, or a commit's text. `sort a > a` empties its own input."""
    if call.name == "git":
        return "show" in call.args or "cat-file" in call.args
    is_silent = call.name in (":", "true") or call.args == ["/dev/null"]
    return is_silent or (target in call.args and call.name not in ("echo", "printf"))


def wipes(call: Call, path: str) -> None:
    """The call leaves a file empty, or as it was in some commit."""
    file = call.resolve(path)
    folder, name = os.path.split(file)
    if not (os.path.isfile(file) and worktree.top(folder)) or call.shell.is_saved(file):
        return
    from recipes.guard import repository

    effects, since = call.shell.plan.effects, len(call.shell.plan.effects)

    def loses_edits() -> bool:
        # `: > list; echo one >> list` writes a file afresh, which is ordinary work.
        written = (os.path.normpath(one.path) for one in effects[since:] if one.kind == "write")
        return file not in written and repository.has_changes(folder, [name], False)

    call.risk("git-discard", loses_edits)


def patch(call: Call, words: list[str] | None = None) -> None:
    """`git diff | git apply -R`. A patch that is kept in a file can be applied again."""
    given = Arguments(call.args if words is None else words, "-p -i")
    source = call.shell.plan.calls[-2:][0]
    if not given.has("-R --reverse") or given.has("--check --stat --cached --dry-run"):
        return
    from recipes.guard import repository
    from recipes.guard.commands import git

    name, compared, folder = git.subcommand(source)
    if (source.name, name) != ("git", "diff") or "saved" in call.shell.noted:
        return
    operands = [word for word in Arguments(compared).operands if word != "HEAD"]
    paths = [word for word in operands if "*" in word or os.path.lexists(source.resolve(word))]
    if len(operands) - len(paths) > 1 or any(".." in word for word in {*operands} - {*paths}):
        return  # It compares two commits.
    is_substituted = any(word.startswith("/dev/fd/") for word in call.args)
    call.risk(
        "git-discard",
        lambda: (
            (is_substituted or source.piped_to is call)
            and repository.has_changes(folder, paths, True)
        ),
    )
