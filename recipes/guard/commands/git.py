"""Finds git's subcommand. The everyday ones end here, with nothing more to load."""

from __future__ import annotations

import os

from recipes.guard.effects import Arguments, Call

_GLOBAL_VALUED = "-C -c --git-dir --work-tree --namespace --config-env"
_WORK = (
    "reset",
    "checkout",
    "switch",
    "restore",
    "clean",
    "rm",
    "worktree",
    "read-tree",
    "checkout-index",
)
_HISTORY = (
    "push",
    "stash",
    "branch",
    "reflog",
    "gc",
    "prune",
    "filter-branch",
    "filter-repo",
    "update-ref",
)


def subcommand(call: Call) -> tuple[str, list[str], str]:
    """The subcommand, its arguments, and the folder that it works in."""
    given = Arguments(call.args, _GLOBAL_VALUED, in_order=True)
    name, *words = given.operands or [""]
    return name, words, call.resolve(os.path.join(".", *given.values("-C --work-tree")))


def git(call: Call) -> None:
    name, words, call.cwd = subcommand(call)
    if "--help" in words or "-h" in words:
        return
    if name in _WORK:
        from recipes.guard.commands import git_work

        git_work.SUBCOMMANDS[name](call, words)
    elif name in _HISTORY:
        from recipes.guard.commands import git_history

        git_history.SUBCOMMANDS[name](call, words)
    elif name in _EVERYDAY:
        _EVERYDAY[name](call, words)


def _add(call: Call, words: list[str]) -> None:
    given = Arguments(words)
    if given.has("-A --all -u") or "." in given.operands:
        call.shell.noted["staged"] = "tracked" if given.has("-u") else "all"
    if given.has("-f --force"):
        for path in given.operands:
            call.touch("read", path)


def _commit(call: Call, words: list[str]) -> None:
    noted = call.shell.noted
    if "staged" in noted or Arguments(words, "-m -F").has("-a --all"):
        noted["saved"] = noted.get("staged", "tracked")


def _show(call: Call, words: list[str]) -> None:
    for word in Arguments(words).operands:
        if path := word.partition(":")[2]:
            call.touch("read", path)


def _apply(call: Call, words: list[str]) -> None:
    from recipes.guard.commands import overwrites

    overwrites.patch(call, words)


def _clone(call: Call, words: list[str]) -> None:
    for word in Arguments(words, "-b --branch --depth").operands[-1:]:
        name = word.rpartition("/")[2].removesuffix(".git") if ":" in word else word
        call.shell.plan.made.add(call.resolve(name))


def _submodule(call: Call, words: list[str]) -> None:
    if words[:1] == ["foreach"]:
        call.start(["sh", "-c", " ".join(Arguments(words[1:], in_order=True).operands)])


def _move(call: Call, words: list[str]) -> None:
    for path in Arguments(words).operands[:-1]:
        call.touch("move", path, recursive=True)


_EVERYDAY = {
    "add": _add,
    "apply": _apply,
    "commit": _commit,
    "show": _show,
    "clone": _clone,
    "mv": _move,
    "submodule": _submodule,
}
