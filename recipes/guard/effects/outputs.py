"""What a command would print, where the line alone decides it, and whether it shows a secret."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from itertools import zip_longest

from recipes._credentials.names import is_secret
from recipes._runtime import worktree
from recipes._runtime.git import history
from recipes._shell.arguments import UNKNOWN, Arguments
from recipes._shell.git_command import GitCommand
from recipes._shell.scanner import unescaped
from recipes.guard.effects.plan import DOWNLOAD, ENVIRONMENT, SECRET, TMP, Process, printing
from recipes.guard.effects.words import holds_secret

_DOWNLOADERS = ("curl", "wget", "fetch", "http", "https", "xh", "iwr", "irm")
_SILENT = (":", "true", "cd", "pushd", "popd", "set")
_GREPS = ("grep", "egrep", "fgrep", "rg", "findstr")
# These print their input's lines, or some of them.
_KEEP_LINES = ("tee", "sort", "uniq", "tac", "tr", "head", "tail")
# These change their input, but a secret in it stays readable.
_REWRITE_LINES = (
    "awk base32 base64 bat column cut fold gawk hexdump jq json.tool less more nl od paste rev sed "
    "strings xxd yq"
)
_PRINT_NO_TEXT = ("wc", "md5sum", "sha1sum", "sha256sum", "shasum", "ssh-add")
_SOUNDS_SECRET = r"(?i)secret|token|passw|key|credential|auth|aws|stripe|openai|anthropic"
_GREP_VALUED = "-e -f -m -A -B -C -g -t"
_GREP_QUIET = "-q -c -l -L --quiet --silent --count --files-with-matches --files-without-match"
_FEW_CHARACTERS = 12
_MAX_LISTED = 50


def of(call: Process) -> str:
    text = _of_secret(call) or _predicted(call)
    call.shell.spend(len(text))
    call.printed = printing(text)
    return text


def _predicted(call: Process) -> str:
    name, given = call.name, Arguments(call.args)
    if name in _PREDICTORS:
        return _PREDICTORS[name](call)
    if name in _DOWNLOADERS:
        return DOWNLOAD
    if name in _SILENT:
        return ""
    if name in ("dirname", "basename", "realpath", "readlink"):
        return _of_path(call)
    # `grep -v` usually drops only a few lines.
    if name in _KEEP_LINES or (name == "grep" and given.has("-v") and len(given.operands) == 1):
        return call.stdin()
    # `*` stands for a listing of every file or container. One column of it still lists them all.
    if name in ("cut", "awk") and call.stdin() == "*" and "/" not in "".join(call.args):
        return "*"
    return DOWNLOAD if DOWNLOAD in call.stdin() else UNKNOWN


def _of_secret(call: Process) -> str:
    """Return what a filter prints of a secret or the environment, or "" if it gets neither."""
    is_filter = call.name in (*_GREPS, *_KEEP_LINES, *_REWRITE_LINES.split())
    text = call.stdin() if is_filter and call.shell.has_secret else ""
    marks = "".join(mark for mark in (ENVIRONMENT, SECRET) if mark in text)
    if marks and hides(call):
        return UNKNOWN
    given = Arguments(call.args, _GREP_VALUED)
    if call.name not in _GREPS or ENVIRONMENT not in text or given.has("-v"):
        return marks
    pattern = "|".join(given.values("-e") or given.operands[:1])
    words = re.findall(r"\w+", pattern.upper())
    held = (name for name in os.environ if holds_secret(name))
    is_held = any(word in name.upper() for name in held for word in words)
    is_named = any(map(is_secret, words)) or re.search(_SOUNDS_SECRET, pattern)
    return SECRET if is_held or is_named else UNKNOWN


def hides(call: Process) -> bool:
    """Whether the program prints names, a count or a few characters, and no whole value."""
    if call.name in _GREPS:
        given = Arguments(call.args, _GREP_VALUED)
        pattern = (given.values("-e") or [given.first])[0]
        picks_names = given.has("-o") and re.fullmatch(r"\^(\[\^#?=#?\]|[^=.]){1,80}=?", pattern)
        return given.has(_GREP_QUIET) or bool(picks_names)
    if call.name in ("cut", "head"):
        given = Arguments(call.args, "-d -f -c")
        count = given.value("-c").rpartition("-")[2]
        is_short = not given.operands and count.isdecimal() and int(count[:9]) <= _FEW_CHARACTERS
        return is_short or (given.value("-d") == "=" and given.value("-f") == "1")
    if call.name == "sed":
        drops_values = r"(?:^|; ?)s(.)\(?=\)?\.[*+]\$?\1[^&]{0,40}\1"
        return any(re.search(drops_values, word) for word in call.args)
    if call.name == "awk":
        given = Arguments(call.args, "-F -v")
        return given.value("-F") == "=" and set(re.findall(r"\$\w+", given.first)) == {"$1"}
    if call.name in ("jq", "yq"):
        about_keys = r"\b(?:keys(?:\[\])?|length|metadata[.\w]*)\s*$"
        return bool(re.search(about_keys, Arguments(call.args).first))
    return call.name in _PRINT_NO_TEXT


def _echo(call: Process) -> str:
    flags = 0
    while call.args[flags : flags + 1] and re.fullmatch(r"-[neE]+", call.args[flags]):
        flags += 1
    text = " ".join(call.args[flags:])
    return unescaped(text) if "e" in "".join(call.args[:flags]) else text


def _printf(call: Process) -> str:
    template, *values = (call.args[1:] if call.args[:1] == ["--"] else call.args) or [""]
    pieces = re.split(r"%[-+ #0-9.]*[a-zA-Z]", unescaped(template))
    slots = len(pieces) - 1
    if not slots:
        return pieces[0]
    call.shell.spend(len(template) * (len(values) // slots))
    rounds = [values[at : at + slots] for at in range(0, len(values) or 1, slots)]
    pairs = (pair for row in rounds for pair in zip_longest(pieces, row, fillvalue=""))
    return "".join(text + value for text, value in pairs)


def _cat(call: Process) -> str:
    return "\n".join(call.text_of(path) for path in Arguments(call.args).operands or ["-"])


def _ls(call: Process) -> str:
    given = Arguments(call.args)
    if given.operands in ([], ["."]):
        return "*"
    if given.has("-d") or all("*" in path for path in given.operands):
        return "\n".join(given.operands)
    try:
        names = sorted(os.listdir(call.resolve(given.first)))[:_MAX_LISTED]
    except (OSError, ValueError):
        return UNKNOWN
    return "\n".join(name for name in names if given.has("-a -A") or not name.startswith("."))


def _mktemp(call: Process) -> str:
    path = os.path.join(os.environ.get("TMPDIR") or TMP, f"tmp.{UNKNOWN}")
    call.shell.plan.made.add(path)
    return path


def _git(call: Process) -> str:
    given = GitCommand(call.args)
    tree = worktree.top(call.resolve(given.folder))
    if tree and given.has("--show-toplevel"):
        return tree
    if tree and given.has("--git-dir --git-common-dir --absolute-git-dir"):
        return worktree.git_dir(tree)
    if tree and given.has("--show-current --abbrev-ref"):
        return call.branch or history.branch(tree) or UNKNOWN
    if given.verb == "status" and not given.operands:
        return "*"
    if given.verb == "ls-files" and not given.has("-i --ignored -d --deleted"):
        return "\n".join(given.operands or ["*"])
    if given.verb == "diff" and given.has("--name-only") and not given.has("--diff-filter"):
        return "*"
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


_PREDICTORS: dict[str, Callable[[Process], str]] = {
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "ls": _ls,
    "mktemp": _mktemp,
    "git": _git,
    "pwd": lambda call: call.cwd,
    "whoami": lambda call: os.path.basename(os.path.expanduser("~")),
    **dict.fromkeys(("which", "command"), lambda call: call.args[-1] if call.args else ""),
}
