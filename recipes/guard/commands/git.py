"""Finds git's subcommand, and what the everyday ones do."""

from __future__ import annotations

import os

from recipes._shell import arguments, reading
from recipes._shell.arguments import Arguments
from recipes.guard.effects.plan import TMP
from recipes.guard.effects.shell import Process, absolute

_HOOKED = ("commit", "push", "merge", "rebase", "pull", "am", "cherry-pick", "revert")
_COMMIT_VALUED = "-m -F -C -c -t --message --file --author --date --trailer -o --push-option"
# Hook managers run nothing when a switch is off, or a skip list is set.
_SWITCHES = ("HUSKY", "LEFTHOOK", "HK")
_SKIP_LISTS = (
    "SKIP", "HUSKY_SKIP_HOOKS", "LEFTHOOK_EXCLUDE", "OVERCOMMIT_DISABLE", "SKIP_SIMPLE_GIT_HOOKS",
    "PREK_SKIP",
)  # fmt: skip


def subcommand(call: Process) -> tuple[str, list[str], str]:
    """Return the subcommand, its arguments, and the folder that it works in."""
    given = arguments.subcommand("git", call.args)
    name, *words = given.operands or [""]
    folder = os.path.join(".", *given.values("-C --work-tree"))
    return name, words, os.path.normpath(absolute(folder, call.cwd))


def git(call: Process) -> None:
    name, words, call.cwd = subcommand(call)
    if name == "show":
        _show(call, words)
    if name in reading.GIT_READERS.split() or "--help" in words or "-h" in words:
        return
    from recipes.guard.commands import git_history, git_work

    if name in _HOOKED and _skips_hooks(call, name, words):
        call.risk("skip-checks")
    subcommands = {**_SUBCOMMANDS, **git_history.SUBCOMMANDS, **git_work.SUBCOMMANDS}
    if name in subcommands:
        subcommands[name](call, words)
    else:
        from recipes.guard.commands import services

        services.check(call)


def _skips_hooks(call: Process, verb: str, words: list[str]) -> bool:
    # `-uno` is --untracked-files=no.
    given = Arguments([word for word in words if not word.startswith(("-u", "-S"))], _COMMIT_VALUED)
    values = {name: "".join(items).lower() for name, items in call.shell.variables.items()}
    settings = [value for name, value in values.items() if name.startswith("GIT_CONFIG")]
    return not given.has("--dry-run") and (
        given.has("--no-verify --no-verif --no-veri")
        or (verb == "commit" and given.has("-n"))
        or "ci.skip" in given.values("-o --push-option")
        or any(word.lower().startswith("core.hookspath=") for word in call.args)
        or any("hookspath" in setting for setting in settings)
        or any(values.get(name) in ("0", "false") for name in _SWITCHES)
        or any(values.get(name, "") not in ("", "0") for name in _SKIP_LISTS)
    )


def _config(call: Process, words: list[str]) -> None:
    given = Arguments(words, "-f --file")
    names = [word.lower() for word in given.operands]
    if "core.hookspath" in names:
        is_unset = given.has("--unset --unset-all") or names[0] == "unset"
        if is_unset or names[-1].startswith(("/dev/null", TMP)) or not names[-1]:
            call.risk("skip-checks")


def _sparse_checkout(call: Process, words: list[str]) -> None:
    verb, *patterns = Arguments(words).operands or [""]
    keeps = any(".claude" in pattern or pattern == "/*" for pattern in patterns)
    drops = any(pattern.startswith("!") and ".claude" in pattern for pattern in patterns)
    if verb in ("init", "set") and (drops or not keeps):
        call.risk("hooks-missing", "hooks")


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
    """Report `git diff | git apply -R`. Reversing a patch file passes, as it can be reapplied."""
    given = Arguments(words, "-p -i")
    is_substituted = any(word.startswith("/dev/fd/") for word in call.args)
    source = call.shell.plan.calls[-2:][0] if is_substituted else call.piped_from
    if not given.has("-R --reverse") or given.has("--check --stat --cached --dry-run"):
        return
    if not source or source.name != "git" or call.shell.saved:
        return
    name, compared, _ = subcommand(source)
    operands = [word for word in Arguments(compared).operands if word != "HEAD"]
    paths = [word for word in operands if "*" in word or os.path.lexists(source.resolve(word))]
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


_SUBCOMMANDS = {
    "config": _config,
    "sparse-checkout": _sparse_checkout,
    "add": _add,
    "apply": _apply,
    "commit": _commit,
    "clone": _clone,
    "mv": _move,
    "submodule": _submodule,
}
