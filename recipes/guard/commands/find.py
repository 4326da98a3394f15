"""`find` and `fd`. What they select is worked out later, from the files that git lists."""

from __future__ import annotations

from recipes._shell.arguments import Arguments
from recipes.guard.effects.selection import FindSelection, Term
from recipes.guard.effects.shell import FOUND, Process

_STARTS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTS = ("-print", "-print0", "-printf")
_WITH_VALUE = frozenset({
    "-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-regextype", "-type",
    "-maxdepth", "-mindepth", "-mtime", "-mmin", "-atime", "-amin", "-ctime", "-cmin", "-newer",
    "-newermt", "-size", "-user", "-group", "-perm", "-printf", "-inum", "-links", "-lname",
    "-xtype",
})  # fmt: skip


def find(call: Process) -> None:
    words = [word for word in call.args if word not in ("-H", "-L", "-P", "-E")]
    count = next((at for at, word in enumerate(words) if word[:1] in ("-", "(", "!")), len(words))
    roots = words[:count] or ["."]
    terms, started = _terms(words[count:])
    printing = [at for at, (name, _) in enumerate(terms) if name in _PRINTS]
    if not printing:
        terms = [*terms, ("-print", "")]
    for at, (name, _) in enumerate(terms):
        for found in _select(call, roots, terms, at) if name in ("-delete", *_STARTS) else ():
            if name == "-delete":
                call.touch("delete", found)
            else:
                call.start([word.replace("{}", found) for word in started[at]])
    if not printing:
        terms = [("(", ""), *terms[:-1], (")", ""), terms[-1]]
    listed = _select(call, roots, terms, printing[0] if printing else len(terms) - 1)
    call.printed = lambda: "\n".join(listed)


def fd(call: Process) -> None:
    starts = [
        at for at, word in enumerate(call.args) if word in ("-x", "-X", "--exec", "--exec-batch")
    ]
    end = starts[0] if starts else len(call.args)
    given = Arguments(call.args[:end], "-e -t -E -d --extension --type --exclude --max-depth")
    pattern, *roots = given.operands or [""]
    name = pattern if given.has("-g --glob") else f"*{pattern.strip('^$.')}*".replace("\\", "")
    tests = ["-name", name] if name != "**" else []
    for extension in given.values("-e --extension")[:1]:
        tests += ["-name", f"*.{extension}"]
    command = call.args[end + 1 :]
    action = ["-exec", *command, *([] if "{}" in command else ["{}"]), ";"] if starts else []
    call.start(["find", *(roots or ["."]), *tests, *action])


def listing(call: Process, roots: list[str], tests: list[str]) -> str:
    """What `find` would print, for another program that walks folders."""
    terms = [*_terms(tests)[0], ("-print", "")]
    return "\n".join(_select(call, roots, terms, len(terms) - 1))


def _select(call: Process, roots: list[str], terms: list[Term], action: int) -> list[str]:
    selections = call.shell.selections
    first = len(selections)
    call.shell.spend(len(roots) * len(terms))
    selections += (FindSelection(call.resolve(root), root, terms, action) for root in roots)
    return [f"{FOUND}{number}{FOUND}" for number in range(first, len(selections))]


def _terms(words: list[str]) -> tuple[list[Term], dict[int, list[str]]]:
    """The expression, and the command that each -exec in it starts."""
    terms: list[Term] = []
    started: dict[int, list[str]] = {}
    rest = iter(words)
    for word in rest:
        if word in _STARTS:
            command = started[len(terms)] = []
            while (inner := next(rest, ";")) not in (";", "+"):
                command.append(inner)
        terms.append((word, next(rest, "") if word in _WITH_VALUE else ""))
    return terms, started
