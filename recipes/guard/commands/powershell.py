"""Follows simple PowerShell and cmd commands by translating them to POSIX ones, such as `rm`."""

from __future__ import annotations

import os
import re

from recipes._shell import check_length
from recipes._shell.arguments import UNKNOWN, Arguments, by_name
from recipes.guard.effects import plan
from recipes.guard.effects.plan import DOWNLOAD, SECRET, UNSET, Output, Process, printing, unknown
from recipes.guard.effects.shell import Shell
from recipes.guard.effects.words import holds_secret

_TOKEN = (
    r"""(?s)<\#.*?(?:\#>|\Z)|\#[^\n]*|@'.*?(?:\n'@|\Z)|@".*?(?:\n"@|\Z)|\d?>>?|[;|&\n(){},]"""
    r"""|(?:'[^']*'?|"(?:[^"`]|`.)*"?|\$\{[^{}]*\}|`.|[^\s;|&(){},>'"`])+"""
)
_DOTNET = r"""(?i)IO\.(File|Directory)\]::(Delete|(?:Read|Write|Append)All\w+)\(([^(),]+)"""
_JOIN_PATH = r"(?i)\$?\(Join-Path ([^()\n]{1,500})\)|(?<==) ?Join-Path ([^()\n;]{1,500})"
_VARIABLE = r"(?i)\$\{?((?:env:)?\w+)\}?|%(\w+)%"
_POSIX = by_name({
    "remove-item ri rm del erase rd rmdir": "rm",
    "get-content gc cat type more import-csv": "cat",
    "select-string sls findstr": "grep",
    "set-content sc out-file add-content ac clear-content clc tee-object": "tee",
    "copy-item cpi copy cp": "cp",
    "move-item mi move mv rename-item ren": "mv",
    "set-location sl cd chdir push-location": "cd",
    "get-childitem gci dir ls": "find",
    "invoke-webrequest iwr invoke-restmethod irm": "curl",
    "write-output write-host echo": "echo",
})  # fmt: skip
_ERASES_DISK = ("format-volume", "clear-disk", "remove-partition", "format")
_PATHS = "--path --literalpath --filepath"
_VALUED = (
    f"{_PATHS} --value --encoding --erroraction --ea --exclude --include --filter --totalcount "
    "--tail --head --inputobject --pattern --destination --depth --method --uri --headers --body"
)
_PASSES_ON = ("where-object", "where", "?", "sort-object", "select-object")


def from_bash(call: Process) -> None:
    options = [word.lower().lstrip("/-") if word[:1] in "/-" else "" for word in call.args]
    starts = [at + 1 for at, option in enumerate(options) if option in ("c", "k", "command")]
    if call.name == "powershell" and {"f", "file"}.isdisjoint(options):
        # Windows PowerShell takes a command with no option before it.
        starts += [at for at, word in enumerate(call.args) if " " in word or word.lower() in _POSIX]
    if starts:
        cwd = call.shell.cwd
        follow(" ".join(call.args[starts[0] :]), call.shell)
        call.shell.cwd = cwd


def follow(line: str, shell: Shell) -> None:
    check_length(line)
    words: list[str] = []
    stdin: Output = unknown
    line = re.sub(_JOIN_PATH, _joined, line.replace("`\n", " "))
    tokens = [token for token in re.findall(_TOKEN, line) if token != ","]
    shell.parsed.spend(len(tokens))
    for token in [*tokens, ";"]:
        if token in ";|&\n(){}":
            output = _statement(words, stdin, shell) if words else stdin
            if token in ";\n":
                shell.show(output)
            words, stdin = [], output if token in "|)" else unknown
        elif not token.startswith(("#", "<#")):
            words.append(token)
    for kind, method, path in re.findall(_DOTNET, line):
        effect = {"d": "delete", "r": "read"}.get(method[0].lower(), "write")
        call = Process(shell, [f"{kind}::{method}", _value(path, shell)])
        call.touch(effect, call.args[0], recursive=kind.lower() == "directory")
    if re.search(r"(?i)\b(iex|invoke-expression)\W{1,4}(iwr|irm|invoke-|new-object)", line):
        shell.run(Process(shell, [DOWNLOAD]))


def _joined(match: re.Match[str]) -> str:
    parts = [part.strip("'\"") for part in re.findall(_TOKEN, match[1] or match[2])]
    return ' "' + "/".join(part for part in parts if not part.startswith("-")) + '"'


def _statement(typed: list[str], stdin: Output, shell: Shell) -> Output:
    if typed[1:2] == ["="]:
        is_text = len(typed) == 3 and typed[2][0] in "'\"$"
        shell.variables[typed[0].lower()] = [_value(typed[2], shell) if is_text else UNKNOWN]
        return unknown if is_text or not typed[2:] else _statement(typed[2:], stdin, shell)
    words = [_value(word, shell) for word in typed]
    call = Process(shell, words, stdin)
    name = call.name
    for mark, target in zip(typed, words[1:]):
        if mark.endswith(">"):
            call.touch("write", target).appends = mark.endswith(">>")
    if name in _PASSES_ON:
        shell.plan.calls.append(call)
        return unknown
    if words == [SECRET]:
        return printing(SECRET)
    if name in _ERASES_DISK:
        call.risk("disk")
    elif name in ("iex", "invoke-expression"):
        call.start(["sh", "-c", " ".join(call.args) or stdin()])
    elif name not in _POSIX:
        shell.run(call)
    elif not any(word.lower() == "-whatif" for word in words):
        call.start(_as_posix(_POSIX[name], call))
    return call.output


def _as_long_option(word: str) -> str:
    """Turn `-Force:$true` into `--force`, and cmd's `/S` into `--s`. Other words stay."""
    flag = word.lower().partition(":")[0]
    return "--" + flag.lstrip("/-") if re.fullmatch(r"-.+|//?[a-z]", flag) else word


def _as_posix(program: str, call: Process) -> list[str]:
    given = Arguments([_as_long_option(word) for word in call.args], _VALUED)
    operands = given.values(_PATHS) + given.operands
    recursive = given.has("--s --rf") or any(map("--recurse".startswith, given.options))
    pattern = given.value("--include --filter")
    if program == "find" or (program == "rm" and pattern):
        tests = ["-mindepth", "1", *([] if recursive else ["-maxdepth", "1"])]
        tests += ["-name", pattern] if pattern else []
        return ["find", *operands[:1], *tests, *(["-delete"] if program == "rm" else [])]
    if program == "rm":
        return ["rm", *(["-r"] if recursive else []), "--", *(operands or call.stdin().split("\n"))]
    if program == "grep":
        unnamed = given.operands if given.has("--pattern") else given.operands[1:]
        return ["cat", *(given.values(_PATHS) or unnamed)]
    if program == "curl":
        return ["curl", "-X", given.value("--method") or "GET", *operands, given.value("--uri")]
    if program == "tee":
        appends = call.name in ("add-content", "ac") or given.has("--append")
        call.stdin = unknown
        return ["tee", *(["-a"] if appends else []), *operands[:1]]
    return [program, *operands, *given.values("--destination")]


def _variable(name: str, shell: Shell) -> str:
    bare = name.removeprefix("env:")
    if name != bare and holds_secret(bare.upper()):
        shell.has_secret = True
        return SECRET
    if "$" + name in shell.variables:
        return shell.variables["$" + name][0][:5000]
    if bare in ("home", "userprofile"):
        return os.path.expanduser("~")
    if bare in ("temp", "tmp"):
        return os.environ.get("TEMP", plan.TMP)
    value = {"pwd": shell.cwd, "_": UNKNOWN, "null": "/dev/null"}.get(bare)
    return value or os.environ.get(bare.upper()) or (UNSET if name == bare else UNKNOWN)


def _value(word: str, shell: Shell) -> str:
    if not word.startswith(("'", "@'")):
        word = re.sub(_VARIABLE, lambda use: _variable((use[1] or use[2]).lower(), shell), word)
    word = word.strip("'\"").replace("\\", "/")
    if os.name != "nt" and re.match(r"[A-Za-z]:/", word):
        word = word[2:]
    return os.path.expanduser(word) if word.startswith("~/") or word == "~" else word
