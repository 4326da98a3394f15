"""Git commands that can lose uncommitted work or commits, or that skip the project's hooks."""

from __future__ import annotations

import os

from recipes._runtime import worktree
from recipes._runtime.git import history
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes._shell.git_command import NEW_BRANCH, GitCommand
from recipes.guard.effects.plan import FOUND, TMP, Process

_HOOKED = ("commit", "push", "merge", "rebase", "pull", "am", "cherry-pick", "revert")
# Hook managers run nothing when a switch is off, or a skip list is set.
_SWITCHES = "HUSKY LEFTHOOK HK"
_SKIPS = "SKIP HUSKY_SKIP_HOOKS LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE SKIP_SIMPLE_GIT_HOOKS PREK_SKIP"
_SHARED = ("main", "master", "trunk", "develop", "production", "prod", "release")
# A push to a remote of one of these names deploys.
_HOSTS = ("heroku", "dokku", "production", "prod", "live")
_REDOES_CONFLICT = "--ours --theirs -m --merge --conflict"


def change(call: Process, git: GitCommand) -> None:
    if git.verb in _HOOKED and _skips_hooks(call, git):
        call.risk("skip-checks")
    if git.verb in _SUBCOMMANDS:
        _SUBCOMMANDS[git.verb](call, git)
    else:
        from recipes.guard.commands import services

        services.check(call)


def _skips_hooks(call: Process, git: GitCommand) -> bool:
    values = {name: "".join(items).lower() for name, items in call.shell.variables.items()}
    return not git.has("--dry-run") and (
        git.has("--no-verify --no-verif --no-veri")
        or (git.verb == "commit" and git.has("-n"))
        or "ci.skip" in git.values("-o --push-option")
        or any(word.lower().startswith("core.hookspath=") for word in call.args)
        or any("hookspath" in values[name] for name in values if name.startswith("GIT_CONFIG"))
        or any(values.get(name) in ("0", "false") for name in _SWITCHES.split())
        or any(values.get(name, "") not in ("", "0") for name in _SKIPS.split())
    )


def _config(call: Process, git: GitCommand) -> None:
    names = [word.lower() for word in git.operands]
    if "core.hookspath" in names:
        is_unset = git.has("--unset --unset-all") or names[0] == "unset"
        if is_unset or names[-1].startswith(("/dev/null", TMP)) or not names[-1]:
            call.risk("skip-checks")


def _sparse_checkout(call: Process, git: GitCommand) -> None:
    patterns = git.operands[1:]
    keeps = any(".claude" in pattern or pattern == "/*" for pattern in patterns)
    drops = any(pattern.startswith("!") and ".claude" in pattern for pattern in patterns)
    if git.first in ("init", "set") and (drops or not keeps):
        call.risk("hooks-missing", "hooks")


def _add(call: Process, git: GitCommand) -> None:
    if git.has("-A --all -u") or "." in git.operands:
        call.shell.staged = "tracked" if git.has("-u") else "all"
    if git.has("-f --force"):
        call.touch_all("read", git.operands)


def _commit(call: Process, git: GitCommand) -> None:
    if call.shell.staged or git.has("-a --all"):
        call.shell.saved = call.shell.staged or "tracked"


def patch(call: Process) -> None:
    _apply(call, Arguments(call.args, "-p -i"))


def _apply(call: Process, given: Arguments) -> None:
    """Report `git diff | git apply -R`, or `patch -R`. A patch file passes: it can be reapplied."""
    # In `git apply -R <(git diff)`, the diff is the command before this one.
    is_substituted = any(word.startswith("/dev/fd/") for word in call.args)
    source = call.shell.plan.calls[-2:][0] if is_substituted else call.piped_from
    reverses = given.has("-R --reverse") and not given.has("--check --stat --cached --dry-run")
    if not (reverses and source and source.name == "git") or call.shell.saved:
        return
    diff = GitCommand(source.args)
    operands = [word for word in diff.operands if word != "HEAD"]
    paths = [word for word in operands if _is_path(source, word)]
    commits = {*operands} - {*paths}
    if diff.verb == "diff" and len(commits) < 2 and not any(".." in word for word in commits):
        call.risk("git-discard", "changes", paths).path = source.cwd


def _clone(call: Process, git: GitCommand) -> None:
    for word in git.operands[-1:]:
        name = word.rpartition("/")[2].removesuffix(".git") if ":" in word else word
        call.shell.plan.made.add(call.resolve(name))


def _submodule(call: Process, git: GitCommand) -> None:
    if git.words[:1] == ["foreach"]:
        call.start(["sh", "-c", " ".join(Arguments(git.words[1:], in_order=True).operands)])


def _move(call: Process, git: GitCommand) -> None:
    call.touch_all("move", git.operands[:-1], recursive=True)
    if git.has("-f --force") and len(git.operands) == 2:
        call.touch("write", git.operands[1]).source = call.resolve(git.first)


def branch_of(call: Process) -> str:
    """Return the branch that is checked out when the call runs."""
    tree = worktree.top(call.cwd)
    return call.branch or (history.branch(tree) if tree else "")


def pushed_branches(call: Process, refspecs: list[str]) -> list[str]:
    """Return the branches on the remote that `git push` changes."""
    branches = []
    for spec in refspecs or ["HEAD"]:
        name = spec.lstrip("+").rpartition(":")[2]
        branches.append(branch_of(call) if name in ("HEAD", "@") else name)
    return [name.removeprefix("refs/heads/") for name in branches]


def _is_shared(branches: list[str]) -> bool:
    return any(name in _SHARED or name.startswith("release/") for name in branches)


def _push(call: Process, git: GitCommand) -> None:
    if git.has("-n --dry-run"):
        return
    marks = {spec[:1] for spec in git.operands[1:]}
    is_forced = git.has("-f --force --mirror --prune") or "+" in marks
    replaces = git.has("--force-with-lease -d --delete") or ":" in marks
    is_shared = git.has("--all") or _is_shared(pushed_branches(call, git.operands[1:]))
    if is_forced or (replaces and is_shared):
        call.risk("git-force-push")
    elif git.first in _HOSTS:
        call.risk("deploy")


def _stash(call: Process, git: GitCommand) -> None:
    verb, *rest = git.operands or ["push"]
    shell = call.shell
    shell.has_stashed |= verb in ("push", "save") or "--" in git.words
    if verb == "clear" or (verb == "drop" and not shell.applied_stash):
        call.risk("git-history")
    elif verb in ("pop", "apply"):
        # Applying a stash by its name is deliberate, and leaves it there for its owner.
        if verb == "pop" or not rest:
            stake = "stash-if-clean" if shell.has_stashed and not rest else "stash"
            call.risk("foreign-stash", stake, rest[:1] or ["0"])
        shell.saved, shell.applied_stash = "", True
    elif verb == "save" or (verb == "push" and not rest):
        shell.saved = "all" if git.has("-u -a --include-untracked --all") else "tracked"
        if shell.saved == "all":
            call.risk("hooks-missing", "new-hooks")


def _branch(call: Process, git: GitCommand) -> None:
    if git.has("-D") or (git.has("-d --delete") and git.has("-f --force")):
        call.risk("git-history", "" if _is_shared(git.operands) else "branches", git.operands)


def _discards(call: Process, paths: list[str], *, staged_too: bool = True) -> None:
    """Report that edits under `paths` would be lost, or with no paths those in the whole tree."""
    if not all(call.shell.is_saved(call.resolve(path)) for path in paths or ["."]):
        wanted = ["." if UNKNOWN in path or FOUND in path else path for path in paths]
        call.risk("git-discard", "changes" if staged_too else "edits", wanted)


def _reset(call: Process, git: GitCommand) -> None:
    if git.has("--hard"):
        _discards(call, [])
    if git.has("--merge"):
        call.risk("git-discard", "resolutions")
    if git.has("--hard") and git.operands:
        call.risk("hooks-missing", "hooks", [git.first])
        call.risk("git-history", "commits", [git.first])


def _abandon(call: Process, git: GitCommand) -> None:
    if git.has("--abort --skip"):
        call.risk("git-discard", "resolutions")
    if git.has("--abort") and git.verb == "rebase":
        call.risk("git-history", "rebased")


def _is_path(call: Process, word: str) -> bool:
    """`git checkout docs` may mean a branch, but is asked about only if docs/ has changes."""
    return word.startswith((":", FOUND)) or "*" in word or os.path.lexists(call.resolve(word))


def _checkout(call: Process, git: GitCommand) -> None:
    if "--" in git.words:
        paths = git.words[git.words.index("--") + 1 :]
    else:
        paths = [word for word in git.operands if _is_path(call, word)]
    if git.has(_REDOES_CONFLICT):
        call.risk("git-discard", "resolutions", git.operands)
    elif paths:
        _put_back(call, paths, from_commit=len(paths) < len(git.operands))
    else:
        _switch(call, git)


def _restore(call: Process, git: GitCommand) -> None:
    staged = git.has("-S --staged")
    if git.has(_REDOES_CONFLICT):
        call.risk("git-discard", "resolutions", git.operands)
    elif git.operands and (git.has("-W --worktree") or not staged):
        _put_back(call, git.operands, from_commit=git.has("-s --source"), staged_too=staged)


def _put_back(call: Process, paths: list[str], from_commit: bool, staged_too: bool = False) -> None:
    _discards(call, paths, staged_too=staged_too or from_commit)
    if from_commit:
        call.touch_all("write", paths)  # So that protected paths are checked.


def _switch(call: Process, git: GitCommand) -> None:
    if git.has("-f --force --discard-changes"):
        _discards(call, [])
    call.shell.branch = git.value(NEW_BRANCH) or git.first or call.shell.branch
    if git.operands:
        call.risk("hooks-missing", "hooks", ["@{-1}" if git.first == "-" else git.first])
    # Unlike `checkout --orphan`, this removes every tracked file.
    if git.has("--orphan") and git.verb == "switch":
        call.risk("hooks-missing", "hooks")


def _clean(call: Process, git: GitCommand) -> None:
    if git.has("-n --dry-run") or (call.shell.saved == "all" and not git.has("-x -X")):
        return
    flags = [flag for flag in ("-x", "-X", "-d") if git.has(flag)]
    # Only a second -f takes nested repositories and worktrees.
    forces = [word.count("f") for word in git.words if word[:1] == "-" and word[1:2] != "-"]
    if sum(forces) + git.words.count("--force") > 1:
        flags.append("-ff")
    flags += [f"--exclude={pattern}" for pattern in git.values("-e --exclude")]
    call.risk("git-clean", "untracked", [*flags, "--", *git.operands])


def _remove(call: Process, git: GitCommand) -> None:
    if git.operands and not git.has("--cached -n --dry-run"):
        if git.has("-f --force"):
            _discards(call, git.operands)
        # Git has a copy of the files, so this loses no more than a move does.
        call.touch_all("move", git.operands, recursive=git.has("-r"))


def _worktree(call: Process, git: GitCommand) -> None:
    if len(git.operands) < 2:
        return
    folder = call.resolve(git.operands[1])
    if git.first == "add":
        call.shell.plan.made.add(folder)
    elif git.first == "remove" and git.has("-f --force"):
        call.risk("git-discard", "worktrees", [folder])


def _overwrite(call: Process, git: GitCommand) -> None:
    forces = git.has("-f --force") or (git.has("--reset") and git.has("-u"))
    if forces and not git.has("--prefix"):
        _discards(call, [])


_SUBCOMMANDS = {
    **dict.fromkeys(("merge", "rebase", "cherry-pick", "revert", "am"), _abandon),
    **dict.fromkeys(("read-tree", "checkout-index"), _overwrite),
    "add": _add,
    "apply": _apply,
    "branch": _branch,
    "checkout": _checkout,
    "clean": _clean,
    "clone": _clone,
    "commit": _commit,
    "config": _config,
    "mv": _move,
    "push": _push,
    "reset": _reset,
    "restore": _restore,
    "rm": _remove,
    "sparse-checkout": _sparse_checkout,
    "stash": _stash,
    "submodule": _submodule,
    "switch": _switch,
    "worktree": _worktree,
}
