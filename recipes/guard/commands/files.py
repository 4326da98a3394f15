"""Programs that delete, copy, move or write the files that they are given."""

from __future__ import annotations

import os

from recipes._runtime import worktree
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.plan import Effect
from recipes.guard.effects.shell import NOT_EMPTY, Process, printing

_COPY_VALUED = {
    "scp": "-i -P -o -F -c -J -l -S",
    "install": "-m -o -g -t --mode --owner --group --target-directory",
}
_ALWAYS_RECURSIVE = ("rimraf", "del-cli", "trash", "trash-put")
_TEMPLATES = (".example", ".sample", ".template", ".dist")
_START_UP = (".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".zshenv", ".gitconfig")
_RSYNC_VALUED = "-e -f --rsh --exclude --include --filter --exclude-from --files-from --chmod"


def remove(call: Process) -> None:
    given = Arguments(call.args, "-n -s --iterations --size" if call.name == "shred" else "")
    recursive = given.has("-r -R --recursive") or call.name in _ALWAYS_RECURSIVE
    for path in given.operands:
        call.touch("delete", path, recursive=recursive)
    if recursive and {UNKNOWN, NOT_EMPTY} & set(given.operands) and _listed_worktrees(call):
        call.risk("git-discard", "worktrees", [UNKNOWN])


def _listed_worktrees(call: Process) -> bool:
    """After `git worktree list`, a path that is not known may be any worktree."""
    gits = (step.args for step in call.shell.plan.calls if step.name == "git")
    return any(("worktree", "list") in zip(args, args[1:]) for args in gits)


def make_folder(call: Process) -> None:
    folders = [call.resolve(path) for path in Arguments(call.args, "-m").operands]
    call.shell.plan.made.update(folders)
    call.shell.folders.update(*map(worktree.parents, folders))


def touch(call: Process) -> None:
    for path in Arguments(call.args, "-d -r -t").operands:
        if not os.path.lexists(call.resolve(path)):
            effect = call.touch("write", path)
            effect.only_creates, effect.content = True, printing("")


def copy(call: Process) -> None:
    given = Arguments(call.args, _COPY_VALUED.get(call.name, "-t -S --target-directory"))
    paths = given.operands + given.values("-t --target-directory")
    if len(paths) < 2:
        return
    *sources, target = paths
    if call.name == "ditto":  # It copies what is in a folder, and never the folder itself.
        sources = [path + "/." if os.path.isdir(call.resolve(path)) else path for path in sources]
    is_folder = os.path.isdir(call.resolve(target)) or call.resolve(target) in call.shell.folders
    into_folder = is_folder or len(sources) > 1 or target.endswith("/")
    for source in sources:
        name = os.path.basename(source.rstrip("/"))
        written = os.path.join(target, name) if into_folder else target
        if call.name == "mv":
            moved = call.touch(
                "delete" if target == "/dev/null" else "move", source, recursive=True
            )
        elif call.name != "ln" and not _is_backup(call.resolve(source), call.resolve(written)):
            call.touch("read", source, recursive=given.has("-r -R -a --recursive --archive"))
        if call.name in ("cp", "mv"):
            call.shell.copied.add(call.resolve(source))
        keeps = given.has("-n --no-clobber") or call.resolve(written) in call.shell.tested
        spares = given.has("-i -b --interactive --backup")
        if call.name == "mv" and not (keeps or spares):
            moved.destination = call.resolve(written)
        if _is_remote(target):
            _upload(call, source, target)
        elif not (keeps and os.path.exists(call.resolve(written))):
            effect = _write_copy(call, source, written)
            if not spares and (call.name != "ln" or given.has("-f --force")):
                _replaces(call, effect, source)


def _replaces(call: Process, effect: Effect, source: str) -> None:
    """Mark a copy as replacing its target, unless it ends an edit: `sort a > b && mv b a`."""
    if not call.shell.is_saved(os.path.normpath(effect.path)) and not call.is_remote:
        is_edit = call.resolve(source) in call.shell.files and source != "/dev/null"
        effect.source = "" if is_edit else call.resolve(source)


def _write_copy(call: Process, source: str, target: str) -> Effect:
    effect = call.touch("write", target)
    is_backup = _is_backup(call.resolve(source), call.resolve(target))
    effect.only_creates = call.name == "ln" or is_backup or source.endswith(_TEMPLATES)
    files = call.shell.files
    effect.content = printing("") if source == "/dev/null" else files.get(call.resolve(source))
    if effect.content:
        files[call.resolve(target)] = effect.content
    call.shell.plan.made.add(call.resolve(target))
    return effect


def _is_backup(source: str, target: str) -> bool:
    """Whether the copy is like `.env.bak` beside `.env`, which is guarded as the original is."""
    return target.startswith(source + ".") and not target.endswith(_TEMPLATES)


def _is_remote(path: str) -> bool:
    return len(path.partition(":")[0]) > 1 and ":" in path.partition("/")[0]


def rsync(call: Process) -> None:
    given = Arguments(call.args, _RSYNC_VALUED)
    if len(given.operands) < 2 or given.has("-n --dry-run --list-only"):
        return
    *sources, target = given.operands
    mirrors = any(option.startswith("--del") for option in given.options)
    for source in sources:
        call.touch("read", source, recursive=True)
        if given.has("--remove-source-files"):
            call.touch("move", source, recursive=True)
        folder = target.partition(":")[2] if _is_remote(target) else target
        is_file = len(sources) == 1 and os.path.isfile(call.resolve(target))
        written = target if is_file else os.path.join(folder, os.path.basename(source))
        if mirrors and (folder == target or folder.startswith("/")):
            call.touch("delete", written, recursive=True)
        elif mirrors:
            call.risk("service-delete")
        elif folder == target:
            effect = call.touch("write", written)
            effect.only_creates = True
            if not given.has("-b -u --backup --update --ignore-existing"):
                _replaces(call, effect, source)
        else:
            _upload(call, source, target)


def _upload(call: Process, source: str, target: str) -> None:
    from recipes.guard.commands import operations

    operations.check_copy(call, source, target)


def rclone(call: Process) -> None:
    from recipes.guard.commands import services

    given = Arguments(call.args, "--exclude --include --config --transfers")
    verb, target = "".join(given.operands[:1]), "".join(given.operands[1:][-1:])
    if verb != "sync" or ":" in target:
        services.check(call)
    elif not given.has("-n --dry-run"):
        call.touch("delete", target, recursive=True)


def robocopy(call: Process) -> None:
    switches = {word.lower().lstrip("/") for word in call.args[2:]}
    if len(call.args) > 2 and "l" not in switches:
        source, target = (word.replace("\\", "/") for word in call.args[:2])
        if switches & {"mir", "purge"}:
            call.touch("delete", target, recursive=True)
        if switches & {"mov", "move"}:
            call.touch("move", source, recursive=True)


def write(call: Process) -> None:
    given = Arguments(call.args, "-s -r --size --reference" if call.name == "truncate" else "")
    for path in given.operands:
        effect = call.touch("write", path)
        effect.appends = given.has("-a --append")
        if not effect.appends:
            effect.content = printing("") if call.name == "truncate" else call.stdin
            call.shell.files[call.resolve(path)] = effect.content
        if given.values("-s --size") == ["0"]:
            _wipes(call, path)


def redirected(call: Process, target: str) -> None:
    """Report a `> target` that loses the file's text as a delete would."""
    home = os.path.normpath(os.path.expanduser("~"))
    if target.endswith(_START_UP) and os.path.dirname(call.resolve(target)) == home:
        call.touch("delete", target)  # It was nearly always meant to be `>>`.
    elif _loses_old_text(call, target):
        _wipes(call, target)


def _loses_old_text(call: Process, target: str) -> bool:
    """Whether the target gets nothing, or a commit's text. `sort a > a` empties its own input."""
    if call.name == "git":
        return "show" in call.args or "cat-file" in call.args
    is_silent = call.name in (":", "true") or call.args == ["/dev/null"]
    return is_silent or (target in call.args and call.name not in ("echo", "printf"))


def _wipes(call: Process, path: str) -> None:
    """Report that the call leaves a file empty, or as it was in some commit."""
    file = call.resolve(path)
    if os.path.isfile(file) and not call.is_remote and not call.shell.is_saved(file):
        call.risk("git-discard", "text", [file]).path = os.path.dirname(file)
        call.risk("delete-data", "data", [file])


def dd(call: Process) -> None:
    for word in call.args:
        if word.startswith(("if=", "of=")):
            call.touch("read" if word[0] == "i" else "write", word[3:])


def permissions(call: Process) -> None:
    # In `chmod -x file` the mode looks like an option.
    modes = [word for word in call.args if word[:1] == "-" and word[1:2] in ("r", "w", "x")]
    given = Arguments([word for word in call.args if word not in modes], "-m --modify")
    has_mode = modes or given.has("--reference") or call.name == "setfacl"
    mode, *paths = ["".join(modes), *given.operands] if has_mode else given.operands or [""]
    for path in paths:
        effect = call.touch("permissions", path, recursive=given.has("-R --recursive"))
        effect.mode = mode if call.name == "chmod" else ""


def archive(call: Process) -> None:
    words = list(call.args)
    if call.name == "zip" and "-x" in words:
        words = words[: words.index("-x")]
    if call.name == "tar" and words and not words[0].startswith("-"):
        words[0] = "-" + words[0].replace("f", "") + "f" * ("f" in words[0])
    given = Arguments(
        words, "-f -C -X -T --file --directory --exclude" if call.name == "tar" else ""
    )
    if call.name != "tar" or given.has("-c -r -u --create --append"):
        for path in given.values("-f --file"):
            call.touch("write", path)
        for path in given.operands:
            inside = os.path.join("", *given.values("-C --directory"), path)
            call.touch("read", inside, recursive=True)
            if given.has("--remove-files"):
                call.touch("move", inside, recursive=True)


def make_key(call: Process) -> None:
    given = Arguments(call.args, "-f -t -b -C -N -P")
    if not given.has("-l -y -e -F -R -Y -B"):
        for path in given.values("-f"):
            call.touch("write", path).only_creates = True
