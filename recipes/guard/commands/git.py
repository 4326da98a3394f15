"""Git commands that can lose uncommitted work or commits, or that skip the project's hooks."""

from __future__ import annotations

import os

from recipes._runtime import worktree
from recipes._runtime.git import history
from recipes._shell.arguments import UNKNOWN, Arguments, subcommand
from recipes.guard.effects.plan import FOUND, TMP, Process

_HOOKED = ("commit", "push", "merge", "rebase", "pull", "am", "cherry-pick", "revert")
_COMMIT_VALUED = "-m -F -C -c -t --message --file --author --date --trailer -o --push-option"
# Hook managers run nothing when a switch is off, or a skip list is set.
_SWITCHES = "HUSKY LEFTHOOK HK"
_SKIPS = "SKIP HUSKY_SKIP_HOOKS LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE SKIP_SIMPLE_GIT_HOOKS PREK_SKIP"
_SHARED = ("main", "master", "trunk", "develop", "production", "prod", "release")
# A push to a remote of one of these names deploys.
_HOSTS = ("heroku", "dokku", "production", "prod", "live")
_PUSH_VALUED = "-o --push-option --repo --receive-pack"
_NEW_BRANCH = "-b -B -c -C --create --orphan"
_REDOES_CONFLICT = "--ours --theirs -m --merge --conflict"


def change(call: Process, verb: str, words: list[str]) -> None:
    if verb in _HOOKED and _skips_hooks(call, verb, words):
        call.risk("skip-checks")
    if verb in _SUBCOMMANDS:
        describe, valued = _SUBCOMMANDS[verb]
        describe(call, Arguments(words, valued))
    else:
        from recipes.guard.commands import services

        services.check(call)


def _skips_hooks(call: Process, verb: str, words: list[str]) -> bool:
    # `-uno` is --untracked-files=no.
    given = Arguments([word for word in words if not word.startswith(("-u", "-S"))], _COMMIT_VALUED)
    values = {name: "".join(items).lower() for name, items in call.shell.variables.items()}
    return not given.has("--dry-run") and (
        given.has("--no-verify --no-verif --no-veri")
        or (verb == "commit" and given.has("-n"))
        or "ci.skip" in given.values("-o --push-option")
        or any(word.lower().startswith("core.hookspath=") for word in call.args)
        or any("hookspath" in values[name] for name in values if name.startswith("GIT_CONFIG"))
        or any(values.get(name) in ("0", "false") for name in _SWITCHES.split())
        or any(values.get(name, "") not in ("", "0") for name in _SKIPS.split())
    )


def _config(call: Process, given: Arguments) -> None:
    names = [word.lower() for word in given.operands]
    if "core.hookspath" in names:
        is_unset = given.has("--unset --unset-all") or names[0] == "unset"
        if is_unset or names[-1].startswith(("/dev/null", TMP)) or not names[-1]:
            call.risk("skip-checks")


def _sparse_checkout(call: Process, given: Arguments) -> None:
    patterns = given.operands[1:]
    keeps = any(".claude" in pattern or pattern == "/*" for pattern in patterns)
    drops = any(pattern.startswith("!") and ".claude" in pattern for pattern in patterns)
    if given.first in ("init", "set") and (drops or not keeps):
        call.risk("hooks-missing", "hooks")


def _add(call: Process, given: Arguments) -> None:
    if given.has("-A --all -u") or "." in given.operands:
        call.shell.staged = "tracked" if given.has("-u") else "all"
    if given.has("-f --force"):
        call.touch_all("read", given.operands)


def _commit(call: Process, given: Arguments) -> None:
    if call.shell.staged or given.has("-a --all"):
        call.shell.saved = call.shell.staged or "tracked"


def apply(call: Process, given: Arguments | None = None) -> None:
    """Report `git diff | git apply -R`, or `patch -R`. A patch file passes: it can be reapplied."""
    given = given or Arguments(call.args, "-p -i")
    is_substituted = any(word.startswith("/dev/fd/") for word in call.args)
    source = call.shell.plan.calls[-2:][0] if is_substituted else call.piped_from
    reverses = given.has("-R --reverse") and not given.has("--check --stat --cached --dry-run")
    if not (reverses and source and source.name == "git") or call.shell.saved:
        return
    verb, *compared = subcommand("git", source.args).operands or [""]
    operands = [word for word in Arguments(compared).operands if word != "HEAD"]
    paths = [word for word in operands if _is_path(source, word)]
    commits = {*operands} - {*paths}
    if verb == "diff" and len(commits) < 2 and not any(".." in word for word in commits):
        call.risk("git-discard", "changes", paths).path = source.cwd


def _clone(call: Process, given: Arguments) -> None:
    for word in given.operands[-1:]:
        name = word.rpartition("/")[2].removesuffix(".git") if ":" in word else word
        call.shell.plan.made.add(call.resolve(name))


def _submodule(call: Process, given: Arguments) -> None:
    if given.words[:1] == ["foreach"]:
        call.start(["sh", "-c", " ".join(Arguments(given.words[1:], in_order=True).operands)])


def _move(call: Process, given: Arguments) -> None:
    call.touch_all("move", given.operands[:-1], recursive=True)
    if given.has("-f --force") and len(given.operands) == 2:
        call.touch("write", given.operands[1]).source = call.resolve(given.first)


def branch_of(call: Process) -> str:
    """Return the branch that is checked out when the call runs."""
    tree = worktree.top(call.cwd)
    return call.branch or (history.branch(tree) if tree else "")


def pushed_branches(call: Process, words: list[str]) -> list[str]:
    """Return the branches on the remote that `git push` with these arguments changes."""
    branches = []
    for spec in Arguments(words, _PUSH_VALUED).operands[1:] or ["HEAD"]:
        name = spec.lstrip("+").rpartition(":")[2]
        branches.append(branch_of(call) if name in ("HEAD", "@") else name)
    return [name.removeprefix("refs/heads/") for name in branches]


def _is_shared(branches: list[str]) -> bool:
    return any(name in _SHARED or name.startswith("release/") for name in branches)


def _push(call: Process, given: Arguments) -> None:
    if given.has("-n --dry-run"):
        return
    marks = {spec[:1] for spec in given.operands[1:]}
    is_blind = given.has("-f --force --mirror --prune") or "+" in marks
    replaces = given.has("--force-with-lease -d --delete") or ":" in marks
    is_shared = given.has("--all") or _is_shared(pushed_branches(call, given.words))
    if is_blind or (replaces and is_shared):
        call.risk("git-force-push")
    elif given.first in _HOSTS:
        call.risk("deploy")


def _stash(call: Process, given: Arguments) -> None:
    verb, *rest = given.operands or ["push"]
    shell = call.shell
    shell.has_stashed |= verb in ("push", "save") or "--" in given.words
    if verb == "clear" or (verb == "drop" and not shell.applied_stash):
        call.risk("git-history")
    elif verb in ("pop", "apply"):
        # Applying a stash by its name is deliberate, and leaves it there for its owner.
        if verb == "pop" or not rest:
            stake = "stash-if-clean" if shell.has_stashed and not rest else "stash"
            call.risk("foreign-stash", stake, rest[:1] or ["0"])
        shell.saved, shell.applied_stash = "", True
    elif verb == "save" or (verb == "push" and not rest):
        shell.saved = "all" if given.has("-u -a --include-untracked --all") else "tracked"
        if shell.saved == "all":
            call.risk("hooks-missing", "new-hooks")


def _branch(call: Process, given: Arguments) -> None:
    if given.has("-D") or (given.has("-d --delete") and given.has("-f --force")):
        call.risk("git-history", "" if _is_shared(given.operands) else "branches", given.operands)


def _discards(call: Process, paths: list[str], *, staged_too: bool = True) -> None:
    """Report that edits under `paths` would be lost, or with no paths those in the whole tree."""
    if not all(call.shell.is_saved(call.resolve(path)) for path in paths or ["."]):
        wanted = ["." if UNKNOWN in path or FOUND in path else path for path in paths]
        call.risk("git-discard", "changes" if staged_too else "edits", wanted)


def _reset(call: Process, given: Arguments) -> None:
    if given.has("--hard"):
        _discards(call, [])
    if given.has("--merge"):
        call.risk("git-discard", "resolutions")
    if given.has("--hard") and given.operands:
        call.risk("hooks-missing", "hooks", [given.first])
        call.risk("git-history", "commits", [given.first])


def _abandon(call: Process, given: Arguments) -> None:
    if given.has("--abort --skip"):
        call.risk("git-discard", "resolutions")
    if given.has("--abort") and "rebase" in call.args:
        call.risk("git-history", "rebased")


def _is_path(call: Process, word: str) -> bool:
    """`git checkout docs` may mean a branch, but is asked about only if docs/ has changes."""
    return word.startswith((":", FOUND)) or "*" in word or os.path.lexists(call.resolve(word))


def _checkout(call: Process, given: Arguments) -> None:
    if "--" in given.words:
        paths = given.words[given.words.index("--") + 1 :]
    else:
        paths = [word for word in given.operands if _is_path(call, word)]
    if given.has(_REDOES_CONFLICT):
        call.risk("git-discard", "resolutions", given.operands)
    elif paths:
        _put_back(call, paths, from_commit=len(paths) < len(given.operands))
    else:
        _switch(call, given)


def _restore(call: Process, given: Arguments) -> None:
    staged = given.has("-S --staged")
    if given.has(_REDOES_CONFLICT):
        call.risk("git-discard", "resolutions", given.operands)
    elif given.operands and (given.has("-W --worktree") or not staged):
        _put_back(call, given.operands, from_commit=given.has("-s --source"), staged_too=staged)


def _put_back(call: Process, paths: list[str], from_commit: bool, staged_too: bool = False) -> None:
    _discards(call, paths, staged_too=staged_too or from_commit)
    if from_commit:
        call.touch_all("write", paths)  # So that protected paths are checked.


def _switch(call: Process, given: Arguments) -> None:
    if given.has("-f --force --discard-changes"):
        _discards(call, [])
    call.shell.branch = given.value(_NEW_BRANCH) or given.first or call.shell.branch
    if given.operands:
        call.risk("hooks-missing", "hooks", ["@{-1}" if given.first == "-" else given.first])
    # Unlike `checkout --orphan`, this removes every tracked file.
    if given.has("--orphan") and "switch" in call.args:
        call.risk("hooks-missing", "hooks")


def _clean(call: Process, given: Arguments) -> None:
    if given.has("-n --dry-run") or (call.shell.saved == "all" and not given.has("-x -X")):
        return
    flags = [flag for flag in ("-x", "-X", "-d") if given.has(flag)]
    # Only a second -f takes nested repositories and worktrees.
    forces = [word.count("f") for word in given.words if word[:1] == "-" and word[1:2] != "-"]
    if sum(forces) + given.words.count("--force") > 1:
        flags.append("-ff")
    flags += [f"--exclude={pattern}" for pattern in given.values("-e --exclude")]
    call.risk("git-clean", "untracked", [*flags, "--", *given.operands])


def _remove(call: Process, given: Arguments) -> None:
    if given.operands and not given.has("--cached -n --dry-run"):
        if given.has("-f --force"):
            _discards(call, given.operands)
        # Git keeps the text, so this is no more than a move.
        call.touch_all("move", given.operands, recursive=given.has("-r"))


def _worktree(call: Process, given: Arguments) -> None:
    folder = call.resolve("".join(given.operands[1:2]))
    if given.first == "add":
        call.shell.plan.made.add(folder)
    elif given.first == "remove" and given.has("-f --force"):
        call.risk("git-discard", "worktrees", [folder])


def _overwrite(call: Process, given: Arguments) -> None:
    forces = given.has("-f --force") or (given.has("--reset") and given.has("-u"))
    if forces and not given.has("--prefix"):
        _discards(call, [])


# Each subcommand's function, and its options that take a value.
_SUBCOMMANDS = {
    **dict.fromkeys(("merge", "rebase", "cherry-pick", "revert", "am"), (_abandon, "")),
    **dict.fromkeys(("read-tree", "checkout-index"), (_overwrite, "")),
    "add": (_add, ""),
    "apply": (apply, "-p"),
    "branch": (_branch, ""),
    "checkout": (_checkout, _NEW_BRANCH),
    "clean": (_clean, "-e --exclude"),
    "clone": (_clone, "-b --branch --depth"),
    "commit": (_commit, "-m -F"),
    "config": (_config, "-f --file"),
    "mv": (_move, ""),
    "push": (_push, _PUSH_VALUED),
    "reset": (_reset, ""),
    "restore": (_restore, "-s --source"),
    "rm": (_remove, ""),
    "sparse-checkout": (_sparse_checkout, ""),
    "stash": (_stash, "-m --message"),
    "submodule": (_submodule, ""),
    "switch": (_switch, _NEW_BRANCH),
    "worktree": (_worktree, "-b -B"),
}
