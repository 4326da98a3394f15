"""What a command would print, where the line alone decides it."""

from __future__ import annotations

import os
import re

from recipes._runtime import worktree
from recipes._runtime.git import history
from recipes._shell import escapes
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects import filters
from recipes.guard.effects.plan import TMP
from recipes.guard.effects.shell import DOWNLOAD, Process, printing

_DOWNLOADERS = ("curl", "wget", "fetch", "http", "https", "xh", "iwr", "irm")
_MAX_LISTED = 50
_FORMAT = r"%[-+ #0-9.]*[a-zA-Z]"


def of(call: Process) -> str:
    if call.name in _DOWNLOADERS:
        return DOWNLOAD
    known = _OUTPUTS.get(call.name)
    text = known(call) if known else _changed(call)
    if call.shell.has_secret and call.name not in ("echo", "printf", "cat"):
        text = filters.passed_on(call) or text
    call.shell.spend(len(text))
    call.printed = printing(text)
    return text


def _changed(call: Process) -> str:
    """Return the output of an unknown filter. If it is given a download, it prints one."""
    return DOWNLOAD if DOWNLOAD in call.stdin() else UNKNOWN


def _echo(call: Process) -> str:
    flags = 0
    while call.args[flags : flags + 1] and re.fullmatch(r"-[neE]+", call.args[flags]):
        flags += 1
    text = " ".join(call.args[flags:])
    return escapes.decode(text) if "e" in "".join(call.args[:flags]) else text


def _printf(call: Process) -> str:
    template, *values = (call.args[1:] if call.args[:1] == ["--"] else call.args) or [""]
    pieces = re.split(_FORMAT, escapes.decode(template))
    slots = len(pieces) - 1
    if not slots:
        return pieces[0]
    call.shell.spend(len(template) * (len(values) // slots))
    rounds = [values[at : at + slots] for at in range(0, len(values) or 1, slots)]
    return "".join(a + b for row in rounds for a, b in zip(pieces, row + [""] * len(pieces)))


def _cat(call: Process) -> str:
    return "\n".join(call.text_of(path) for path in Arguments(call.args).operands or ["-"])


def _grep(call: Process) -> str:
    """Treat `grep -v` as printing all its input, since it usually drops only a few lines."""
    given = Arguments(call.args)
    return call.stdin() if given.has("-v") and len(given.operands) == 1 else _changed(call)


def _column(call: Process) -> str:
    """Pass on `*`, which stands for a listing of everything: one column of it names all too."""
    return "*" if call.stdin() == "*" and "/" not in "".join(call.args) else _changed(call)


def _ls(call: Process) -> str:
    given = Arguments(call.args)
    if given.operands in ([], ["."]):
        return "*"
    as_typed = given.has("-d") or all("*" in path for path in given.operands)
    if as_typed:
        return "\n".join(given.operands)
    try:
        names = sorted(os.listdir(call.resolve(given.operands[0])))[:_MAX_LISTED]
    except (OSError, ValueError):
        return UNKNOWN
    return "\n".join(name for name in names if given.has("-a -A") or not name.startswith("."))


def _mktemp(call: Process) -> str:
    path = os.path.join(os.environ.get("TMPDIR") or TMP, f"tmp.{UNKNOWN}")
    call.shell.plan.made.add(path)
    return path


def _git(call: Process) -> str:
    given = Arguments(call.args, "-C -c")
    tree = worktree.top(call.resolve(os.path.join(".", *given.values("-C"))))
    if tree and given.has("--show-toplevel"):
        return tree
    if tree and given.has("--git-dir --git-common-dir --absolute-git-dir"):
        return worktree.git_dir(tree)
    if tree and given.has("--show-current --abbrev-ref"):
        return call.branch or history.branch(tree) or UNKNOWN
    if given.operands == ["status"]:
        return "*"
    listing = given.operands[:1] == ["ls-files"] and not given.has("-i --ignored -d --deleted")
    if listing or (given.operands[:1] == ["diff"] and given.has("--name-only")):
        paths = given.operands[1:] if listing else []
        return UNKNOWN if given.has("--diff-filter") else "\n".join(paths or ["*"])
    return UNKNOWN


def _of_path(call: Process) -> str:
    path, *suffix = Arguments(call.args).operands or [UNKNOWN]
    if path == UNKNOWN:
        return UNKNOWN
    if call.name == "dirname":
        return os.path.dirname(path.rstrip("/")) or "."
    if call.name == "basename":
        name = os.path.basename(path.rstrip("/")).removesuffix("".join(suffix))
        return name.replace("*", UNKNOWN)
    return call.resolve(path)


_OUTPUTS = {
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "grep": _grep,
    "ls": _ls,
    "cut": _column,
    "awk": _column,
    "mktemp": _mktemp,
    "git": _git,
    "pwd": lambda call: call.cwd,
    "whoami": lambda call: os.path.basename(os.path.expanduser("~")),
    **dict.fromkeys(("which", "command"), lambda call: "".join(call.args[-1:])),
    **dict.fromkeys((":", "true", "cd", "pushd", "popd", "set"), lambda call: ""),
    **dict.fromkeys(
        ("tee", "sort", "uniq", "tac", "tr", "head", "tail"), lambda call: call.stdin()
    ),
    **dict.fromkeys(("dirname", "basename", "realpath", "readlink"), _of_path),
}
