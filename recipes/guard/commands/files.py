"""Programs that delete, copy, move or write the files that they are given."""

from __future__ import annotations

import os

from recipes._runtime import worktree
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects.plan import NOT_EMPTY, Effect, Process, printing

_COPY_VALUED = {
    "scp": "-i -P -o -F -c -J -l -S",
    "install": "-m -o -g -t --mode --owner --group --target-directory",
}
_ALWAYS_RECURSIVE = ("rimraf", "del-cli", "trash", "trash-put")
_TEMPLATES = (".example", ".sample", ".template", ".dist")
_TAR_VALUED = "-f -C -X -T --file --directory --exclude"
_RSYNC_VALUED = "-e -f --rsh --exclude --include --filter --exclude-from --files-from --chmod"


def remove(call: Process) -> None:
    given = Arguments(call.args, "-n -s --iterations --size" if call.name == "shred" else "")
    recursive = given.has("-r -R --recursive") or call.name in _ALWAYS_RECURSIVE
    call.touch_all("delete", given.operands, recursive=recursive)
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
    *sources, target = given.operands + given.values("-t --target-directory") or [""]
    is_folder = os.path.isdir(call.resolve(target)) or call.resolve(target) in call.shell.folders
    into_folder = (is_folder or len(sources) > 1 or target.endswith("/")) and not _is_remote(target)
    for source in sources:
        if call.name == "ditto" and os.path.isdir(call.resolve(source)):
            source += "/."  # It copies what is in a folder, and never the folder itself.
        name = os.path.basename(source.rstrip("/"))
        _copy_one(call, given, source, os.path.join(target, name) if into_folder else target)


def _copy_one(call: Process, given: Arguments, source: str, target: str) -> None:
    shell, old, new = call.shell, call.resolve(source), call.resolve(target)
    keeps = given.has("-n --no-clobber") or new in shell.tested
    spares = given.has("-i -b --interactive --backup")
    # The guard protects `.env.bak` as it does `.env`, so that copy shows nothing.
    is_backup = new.startswith(old + ".") and not new.endswith(_TEMPLATES)
    if call.name == "mv":
        moved = call.touch("delete" if target == "/dev/null" else "move", source, recursive=True)
        moved.destination = "" if keeps or spares else new
    elif call.name != "ln" and not is_backup:
        call.touch("read", source, recursive=given.has("-r -R -a --recursive --archive"))
    if call.name in ("cp", "mv"):
        shell.copied.add(old)
    if _is_remote(target):
        _upload(call, source, target)
    elif not (keeps and os.path.exists(new)):
        effect = call.touch("write", target)
        effect.only_creates = call.name == "ln" or is_backup or source.endswith(_TEMPLATES)
        effect.content = printing("") if source == "/dev/null" else shell.files.get(old)
        if effect.content:
            shell.files[new] = effect.content
        shell.plan.made.add(new)
        if not spares and (call.name != "ln" or given.has("-f --force")):
            _replaces(call, effect, source)


def _replaces(call: Process, effect: Effect, source: str) -> None:
    """Mark a copy as replacing its target, unless it ends an edit: `sort a > b && mv b a`."""
    if not call.shell.is_saved(os.path.normpath(effect.path)) and not call.is_remote:
        is_edit = call.resolve(source) in call.shell.files and source != "/dev/null"
        effect.source = "" if is_edit else call.resolve(source)


def _is_remote(path: str) -> bool:
    """Return True for `host:path`, but not for `C:/path`."""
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
    from recipes.guard.commands import verbs

    verbs.check_copy(call, source, target)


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
            call.empties(path)


def dd(call: Process) -> None:
    for word in call.args:
        if word.startswith(("if=", "of=")):
            call.touch("read" if word.startswith("if=") else "write", word[3:])


def permissions(call: Process) -> None:
    # In `chmod -x file` the mode looks like an option.
    modes = [word for word in call.args if word[:1] == "-" and word[1:2] in ("r", "w", "x")]
    given = Arguments([word for word in call.args if word not in modes], "-m --modify")
    has_mode = modes or given.has("--reference") or call.name == "setfacl"
    mode = "".join(modes) if has_mode else given.first
    for path in given.operands if has_mode else given.operands[1:]:
        effect = call.touch("permissions", path, recursive=given.has("-R --recursive"))
        effect.mode = mode if call.name == "chmod" else ""


def archive(call: Process) -> None:
    words = list(call.args)
    if call.name == "zip" and "-x" in words:
        words = words[: words.index("-x")]
    if call.name == "tar" and words and not words[0].startswith("-"):
        # In `tar cfz out.tgz`, only a last `f` would be read as taking the next word.
        words[0] = "-" + words[0].replace("f", "") + ("f" if "f" in words[0] else "")
    given = Arguments(words, _TAR_VALUED if call.name == "tar" else "")
    if call.name != "tar" or given.has("-c -r -u --create --append"):
        call.touch_all("write", given.values("-f --file"))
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
