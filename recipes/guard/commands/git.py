"""Finds git's subcommand. The everyday ones end here, with nothing more to load."""

from __future__ import annotations

import os

from recipes._shell import arguments
from recipes._shell.arguments import Arguments
from recipes.guard.effects import secrecy
from recipes.guard.effects.shell import Process, absolute

_MODULES = arguments.by_name({
    "reset checkout switch restore clean rm worktree read-tree checkout-index": "git_work",
    "push stash branch reflog gc prune filter-branch filter-repo update-ref": "git_history",
    "config sparse-checkout": "git_checks",
})  # fmt: skip
_HOOKED = ("commit", "push", "merge", "rebase", "pull", "am", "cherry-pick", "revert")


def subcommand(call: Process) -> tuple[str, list[str], str]:
    """The subcommand, its arguments, and the folder that it works in."""
    given = arguments.subcommand("git", call.args)
    name, *words = given.operands or [""]
    folder = os.path.join(".", *given.values("-C --work-tree"))
    return name, words, os.path.normpath(absolute(folder, call.cwd))


def git(call: Process) -> None:
    name, words, call.cwd = subcommand(call)
    if "--help" in words or "-h" in words:
        return
    # Only an option, a setting or a variable can skip a hook.
    options = (word for word in words if word.startswith("-"))
    has_option = any(one.startswith("--no-v") or ("n" in one and one[1] != "-") for one in options)
    if name in _HOOKED and (has_option or call.shell.variables or {"-c", "-o"} & {*call.args}):
        from recipes.guard.commands import git_checks

        git_checks.check(call, name, words)
    if name in _MODULES:
        module = __import__(f"{__package__}.{_MODULES[name]}", fromlist=["SUBCOMMANDS"])
        module.SUBCOMMANDS[name](call, words)
    elif name in _EVERYDAY:
        _EVERYDAY[name](call, words)


def _add(call: Process, words: list[str]) -> None:
    given = Arguments(words)
    if given.has("-A --all -u") or "." in given.operands:
        call.shell.staged = "tracked" if given.has("-u") else "all"
    if given.has("-f --force"):
        for path in given.operands:
            call.touch("read", path)


def _commit(call: Process, words: list[str]) -> None:
    if call.shell.staged or Arguments(words, "-m -F").has("-a --all"):
        call.shell.saved = call.shell.staged or "tracked"


def _show(call: Process, words: list[str]) -> None:
    for word in Arguments(words).operands:
        if path := word.partition(":")[2]:
            call.touch("read", path)


def _apply(call: Process, words: list[str]) -> None:
    """`git diff | git apply -R`. A patch that is kept in a file can be applied again."""
    given = Arguments(words, "-p -i")
    is_substituted = any(word.startswith("/dev/fd/") for word in call.args)
    source = call.shell.plan.calls[-2:][0] if is_substituted else call.piped_from
    if not given.has("-R --reverse") or given.has("--check --stat --cached --dry-run"):
        return
    if not source or source.name != "git" or call.shell.saved:
        return
    name, compared, _ = subcommand(source)
    operands = [word for word in Arguments(compared).operands if word != "HEAD"]
    paths = [one for one in operands if "*" in one or os.path.lexists(absolute(one, source.cwd))]
    commits = {*operands} - {*paths}
    if name == "diff" and len(commits) < 2 and not any(".." in word for word in commits):
        call.risk("git-discard", "changes", paths).path = source.cwd


def patch(call: Process) -> None:
    _apply(call, call.args)


def _clone(call: Process, words: list[str]) -> None:
    for word in Arguments(words, "-b --branch --depth").operands[-1:]:
        name = word.rpartition("/")[2].removesuffix(".git") if ":" in word else word
        call.shell.plan.made.add(call.resolve(name))


def _submodule(call: Process, words: list[str]) -> None:
    if words[:1] == ["foreach"]:
        call.start(["sh", "-c", " ".join(Arguments(words[1:], in_order=True).operands)])


def _move(call: Process, words: list[str]) -> None:
    given = Arguments(words)
    for path in given.operands[:-1]:
        call.touch("move", path, recursive=True)
    if given.has("-f --force") and len(given.operands) == 2:
        call.touch("write", given.operands[1]).source = call.resolve(given.operands[0])


def _credential(call: Process, words: list[str]) -> None:
    if words[:1] == ["fill"]:
        secrecy.prints(call)


_EVERYDAY = {
    "credential": _credential,
    "add": _add,
    "apply": _apply,
    "commit": _commit,
    "show": _show,
    "clone": _clone,
    "mv": _move,
    "submodule": _submodule,
}
