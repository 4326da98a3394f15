"""Commands that change the shell itself: its folder, variables and options."""

from __future__ import annotations

import os

from recipes._shell.arguments import UNKNOWN, Arguments
from recipes.guard.effects import words
from recipes.guard.effects.plan import ENVIRONMENT, NOT_EMPTY, SECRET, UNSET, Process, printing

_LONGEST_FOLDER = 1024


def change_folder(call: Process) -> None:
    shell = call.shell
    target = Arguments(call.args).first
    stack = shell.variables.get("DIRSTACK", [])
    if call.name == "popd":
        target, shell.variables["DIRSTACK"] = (stack or [UNKNOWN])[-1], stack[:-1]
    elif call.name == "pushd":
        shell.variables["DIRSTACK"] = [*stack, shell.cwd]
    if target == "-":
        target = shell.variables.get("OLDPWD", [UNKNOWN])[0]
    folder = call.resolve(target or (words.lookup("HOME", shell) or [UNKNOWN])[0])
    if not _fails_unnoticed(call, folder):
        shell.variables["OLDPWD"] = [shell.cwd]
        shell.cwd = folder if len(folder) < _LONGEST_FOLDER else UNKNOWN
        shell.cwd_is_unset = UNSET in target


def _fails_unnoticed(call: Process, folder: str) -> bool:
    """Find `cd missing; ...`, where the rest of the line runs in the old folder."""
    shell = call.shell
    # An earlier command could have made the folder.
    if shell.separator != ";" or len(shell.plan.calls) > 1 or UNKNOWN in folder or "*" in folder:
        return False
    return not os.path.isdir(folder)


def print_variables(call: Process) -> None:
    names = Arguments(call.args).operands
    values = [value for name in names for value in words.lookup(name, call.shell) or ()]
    call.printed = printing("\n".join(values or [UNSET]))
    if not names:
        # A container or another machine has an environment that the hook cannot see.
        may_hold_secret = call.shell.loaded_secrets or call.cwd.startswith(UNKNOWN)
        has_secret = may_hold_secret or any(map(words.holds_secret, os.environ))
        call.prints_secret(ENVIRONMENT + SECRET if has_secret else ENVIRONMENT)


def declare(call: Process) -> None:
    if "-p" in call.args or call.args in ([], ["-x"]):
        print_variables(call)
    for word in call.args:
        name, equals, value = word.partition("=")
        if equals:
            call.shell.variables[name] = [value]


def read(call: Process) -> None:
    """Give the variable every line at once, since a `while read` loop is followed only once."""
    given = Arguments(call.args, "-d -n -N -p -t -u" if call.name == "read" else "-d -n -s -u")
    names = given.operands or ["REPLY"]
    lines = call.stdin().split("\n") if len(names) == 1 else [UNKNOWN]
    for name in names:
        call.shell.variables[name] = lines


def set_options(call: Process) -> None:
    given = Arguments(call.args, "-o")
    if not call.args:
        print_variables(call)
    if given.has("-u") or "nounset" in given.values("-o"):
        call.shell.trusts_variables = True
    if "--" in call.args:
        call.shell.variables["@"] = given.operands


def shift(call: Process) -> None:
    count = call.args[0] if call.args else "1"
    variables = call.shell.variables
    if "@" in variables:
        variables["@"] = variables["@"][int(count[:9]) if count.isdecimal() else 1 :]


def unset(call: Process) -> None:
    call.shell.variables.update({name: [UNSET] for name in call.args})


def test(call: Process) -> None:
    """Assume that a line which tests for an empty variable or a missing file handles that case."""
    shell = call.shell
    if any(UNSET in word for word in call.args):
        shell.trusts_variables = True
    if UNKNOWN in call.args:
        unsure = [name for name, value in shell.variables.items() if value == [UNKNOWN]]
        shell.variables.update({name: [NOT_EMPTY] for name in unsure})
    for flag, path in zip(call.args, call.args[1:]):
        if flag in ("-e", "-f", "-s", "-d"):
            shell.tested.add(call.resolve(path))
