"""Expands a word as bash does: braces, tilde, variables, substitutions and splitting.

Wildcards stay in the result. The policy matches them against the disk, if it has to.
"""

from __future__ import annotations

import os

from recipes._credentials import names
from recipes._shell.arguments import UNKNOWN
from recipes._shell.nodes import Node, Parameter, Substitution, Text, Word, WordGroup
from recipes.guard.effects.plan import TMP
from recipes.guard.effects.shell import NOT_EMPTY, SECRET, UNSET, Shell, unknown

_USUAL = {"TMPDIR": TMP, "SHELL": "sh"}
_SET_BY_SHELL = ("BASH", "RANDOM", "PPID", "UID", "_")
# Trimming tries every cut, so its time is quadratic in this.
_LONGEST_TRIMMED = 500


def expand(word: Word, shell: Shell) -> list[str]:
    """Return the arguments that a word becomes."""
    parts = word.parts
    only = parts[0] if len(parts) == 1 else None
    if isinstance(only, Text) and "{" not in only.value and "~" not in only.value:
        return [only.value]
    if any(isinstance(part, Text) and not part.quoted and "{" in part.value for part in parts):
        from recipes.guard.effects import braces

        made = braces.expand(parts, shell.followed)
        return [field for choice in made for field in _fields(choice, shell, True)]
    return _fields(parts, shell, True)


def joined(word: Word, shell: Shell) -> str:
    """Expand a word without splitting it, as bash does after `>`."""
    return " ".join(_fields(word.parts, shell, False))


def assigned(word: Word, shell: Shell) -> list[str]:
    """Return a variable's new value: one text, or an array's items."""
    last = word.parts[-1] if word.parts else None
    if isinstance(last, WordGroup) and is_array(word):
        return [field for item in last.words for field in expand(item, shell)]
    return [joined(word, shell)]


def is_array(word: Word) -> bool:
    return any(isinstance(part, WordGroup) and part.kind == "array" for part in word.parts)


def lookup(name: str, shell: Shell) -> list[str] | None:
    """Return a variable's items, or None if neither the line nor the environment sets it."""
    if name in shell.variables:
        return shell.variables[name]
    if name.isdigit() and name != "0" and name.isascii():
        return shell.variables.get("@", [])[int(name[:9]) - 1 :][:1] or None
    if name == "PWD":
        return [shell.cwd]
    if name.isidentifier() and holds_secret(name):
        # Its value must stay out of the plan too, since a refusal quotes the command.
        shell.has_secret = True
        return [SECRET]
    if name in os.environ:
        return [os.environ[name]]
    if name == "HOME":
        return [os.path.expanduser("~")]
    if name in _USUAL:
        return [_USUAL[name]]
    if name in ("USER", "LOGNAME"):
        return [os.path.basename(os.path.expanduser("~"))]
    set_by_shell = not name.isidentifier() or name.startswith(_SET_BY_SHELL)
    return [NOT_EMPTY] if set_by_shell or shell.trusts_variables else None


def holds_secret(name: str) -> bool:
    """Judge a variable by its value, or by its name if the hook does not have it."""
    value = os.environ.get(name)
    if value is None:
        return names.is_secret(name)
    if "://" in value and "webhook" not in name.lower():
        return ":" in value.partition("://")[2].partition("/")[0].rpartition("@")[0]
    return names.is_secret(name) and len(value) > 5 and not os.path.isabs(value)


def _fields(parts: list[Node], shell: Shell, split: bool) -> list[str]:
    fields: list[list[str]] = []
    is_open = False
    for part in parts:
        if isinstance(part, Text):
            at_start = part is parts[0] and not part.quoted
            pieces = [_tilde(part.value, len(parts) == 1, shell) if at_start else part.value]
        else:
            pieces = _values(part, shell)
            shell.spend(sum(map(len, pieces)))
        splits = split and isinstance(part, (Parameter, Substitution)) and not part.quoted
        if splits:
            pieces = " ".join(pieces).replace("\t", " ").replace("\n", " ").split(" ")
        for index, piece in enumerate(pieces):
            is_open = is_open and not index
            if is_open:
                fields[-1].append(piece)
            elif piece or not splits:
                fields.append([piece])
                is_open = True
    return ["".join(field) for field in fields]


def _tilde(text: str, is_whole: bool, shell: Shell) -> str:
    name, equals, value = text.partition("=")
    if equals and name.isidentifier() and value.startswith("~"):
        return f"{name}={_tilde(value, is_whole, shell)}"
    prefix, slash, rest = text.partition("/")
    if not prefix.startswith("~") or not (slash or is_whole):
        return text
    variable = {"~": "HOME", "~+": "PWD", "~-": "OLDPWD"}.get(prefix)
    if variable:
        return (lookup(variable, shell) or [UNKNOWN])[0] + slash + rest
    return os.path.expanduser(text) if prefix[1:].isidentifier() else text


def _values(part: Node, shell: Shell) -> list[str]:
    if isinstance(part, Parameter):
        return _parameter(part, shell)
    if isinstance(part, Substitution):
        output = shell.subshell(part.script, unknown)
        if part.kind in ("$(", "`"):
            return [output()]
        path = f"/dev/fd/{len(shell.files) + 10}"
        shell.files[os.path.normpath(path)] = output
        return [path]
    assert isinstance(part, WordGroup)
    if part.kind == "qualifier":
        return [""]
    for word in part.words:
        joined(word, shell)
    return [UNKNOWN]


def _parameter(part: Parameter, shell: Shell) -> list[str]:
    name, _, subscript = ("@" if part.name == "*" else part.name).partition("[")
    items = lookup(name, shell)
    if items and not (name == "@" or subscript in ("@]", "*]")):
        items = items[:1]
    if part.argument:
        return _operate(part, items, joined(part.argument, shell), shell)
    return [UNSET] if items is None else items


def _operate(part: Parameter, items: list[str] | None, argument: str, shell: Shell) -> list[str]:
    """Expand `${name:-default}`, `${name%suffix}` and so on. `items` is None if it is not set."""
    kind = part.operator.removeprefix(":")
    is_empty = items is None or (part.operator != kind and not "".join(items).strip(UNSET))
    if kind == "+":
        return [UNSET if items is None else "" if is_empty else argument]
    if kind in ("-", "=", "?"):
        if not is_empty:
            return [NOT_EMPTY] if items == [UNKNOWN] else items or []
        value = [NOT_EMPTY if kind == "?" else argument]
        if kind != "-":
            shell.variables[part.name] = value
        return value
    if items is None:
        return [UNSET]
    if kind in ("#", "##", "%", "%%"):
        return [_trimmed(item, kind, argument) for item in items]
    return [UNKNOWN]


def _trimmed(text: str, operator: str, pattern: str) -> str:
    if max(len(text), len(pattern)) > _LONGEST_TRIMMED or pattern.count("*") > 3:
        return UNKNOWN
    from fnmatch import fnmatchcase

    cuts = range(len(text) + 1)
    for cut in cuts if operator in ("#", "%%") else reversed(cuts):
        removed, kept = (text[:cut], text[cut:]) if "#" in operator else (text[cut:], text[:cut])
        if fnmatchcase(removed, pattern):
            # In a loop over *.py, `${f%.py}` is one name, and must not become the wildcard `*`.
            return kept.replace("*", UNKNOWN)
    return text
