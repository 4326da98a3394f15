"""Expands a word as bash does: braces, tilde, variables, substitutions and splitting.

Wildcards stay in the result. The policy matches them against the disk, if it has to.
"""

from __future__ import annotations

import os
import re

from recipes._credentials import names
from recipes._shell import LimitError
from recipes._shell.arguments import UNKNOWN
from recipes._shell.nodes import Node, Parameter, Substitution, Text, Word, WordGroup
from recipes.guard.effects.plan import NOT_EMPTY, SECRET, TMP, UNSET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.effects.shell import Shell

MAX_BRACE_WORDS = 2_000
# Only this many items of `{1..1000}` are followed. The rest would get the same answer.
_RANGE_SAMPLE = 12
_SET_BY_SHELL = ("BASH", "RANDOM", "PPID", "UID", "_")
# Trimming tries every cut, so its time is quadratic in this.
_LONGEST_TRIMMED = 500


def expand(words: list[Word], shell: Shell) -> list[str]:
    """Return the arguments that words become."""
    fields = []
    for word in words:
        text = _unquoted(word.parts[0]) if len(word.parts) == 1 else ""
        if text and "{" not in text and "~" not in text:
            fields.append(text)  # Most words are this plain.
            continue
        has_braces = any("{" in _unquoted(part) for part in word.parts)
        for parts in _brace_words(word.parts, shell) if has_braces else [word.parts]:
            fields += _fields(parts, shell, split=True)
    return fields


def joined(word: Word, shell: Shell) -> str:
    """Expand a word without splitting it, as bash does after `>`."""
    return " ".join(_fields(word.parts, shell, split=False))


def assigned(word: Word, shell: Shell) -> list[str]:
    """Return a variable's new value: one text, or an array's items."""
    array = array_in(word)
    return expand(array.words, shell) if array else [joined(word, shell)]


def array_in(word: Word) -> WordGroup | None:
    last = word.parts[-1] if word.parts else None
    return last if isinstance(last, WordGroup) and last.kind == "array" else None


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
    if name in ("HOME", "USER", "LOGNAME"):
        home = os.path.expanduser("~")
        return [home if name == "HOME" else os.path.basename(home)]
    if name in ("TMPDIR", "SHELL"):
        return [TMP if name == "TMPDIR" else "sh"]
    set_by_shell = not name.isidentifier() or name.startswith(_SET_BY_SHELL)
    return [NOT_EMPTY] if set_by_shell or shell.trusts_variables else None


def holds_secret(name: str) -> bool:
    """Judge a variable by its value, or by its name if the hook does not have it."""
    value = os.environ.get(name)
    if value is None:
        return names.is_secret(name)
    if "://" in value and "webhook" not in name.lower():
        # An address is a secret only if it has a password, as in `user:password@host`.
        return ":" in value.partition("://")[2].partition("/")[0].rpartition("@")[0]
    return names.is_secret(name) and len(value) > 5 and not os.path.isabs(value)


def _unquoted(part: Node) -> str:
    return part.value if isinstance(part, Text) and not part.quoted else ""


def _brace_words(parts: list[Node], shell: Shell) -> list[list[Node]]:
    """Return the parts of each word that `{build,dist}` or `{1..3}` makes, in order."""
    tokens: list[Node] = []
    for part in parts:
        pieces = filter(None, re.split(r"([{,}])", _unquoted(part)))
        tokens += [Text(piece, False) for piece in pieces] or [part]
    done: list[list[Node]] = []
    waiting = [tokens]
    while waiting:
        word = waiting.pop()
        shell.followed.spend(len(word))
        if len(done) + len(waiting) > MAX_BRACE_WORDS:
            raise LimitError(f"its braces make more than {MAX_BRACE_WORDS:,} words")
        if expanded := _first_braces(word, shell):
            waiting += reversed(expanded)
        else:
            done.append(word)
    return done


def _first_braces(word: list[Node], shell: Shell) -> list[list[Node]]:
    """Return the words that the first group of braces makes, or none if there is no group."""
    texts = [_unquoted(part) for part in word]
    opened: list[list[int]] = []  # For each open brace, its position and those of its commas.
    groups = []
    for at, text in enumerate(texts):
        if text == "{":
            opened.append([at])
        elif text == "," and opened:
            opened[-1].append(at)
        elif text == "}" and opened:
            marks = [*opened.pop(), at]
            if len(marks) > 2 or (at == marks[0] + 2 and _range(texts[at - 1])):
                groups.append(marks)
    if not groups:
        return []
    marks = min(groups)
    choices = [word[left + 1 : right] for left, right in zip(marks, marks[1:])]
    if len(choices) == 1:
        choices = [[Text(item, False)] for item in _range(texts[marks[0] + 1])]
    before, after = word[: marks[0]], word[marks[-1] + 1 :]
    shell.followed.spend(len(choices) * (len(before) + len(after)))
    return [before + choice + after for choice in choices]


def _range(text: str) -> list[str]:
    if not re.fullmatch(r"-?[0-9]{1,18}\.\.-?[0-9]{1,18}|[a-z]\.\.[a-z]|[A-Z]\.\.[A-Z]", text):
        return []
    is_letters = text[0].isalpha()
    first, last = (ord(end) if is_letters else int(end) for end in text.split(".."))
    step = 1 if last >= first else -1
    sample = range(first, last + step, step)[:_RANGE_SAMPLE]
    return [chr(number) if is_letters else str(number) for number in sample]


def _fields(parts: list[Node], shell: Shell, *, split: bool) -> list[str]:
    fields: list[list[str]] = []
    is_open = False  # Whether the next piece goes on with the last field.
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
        output = shell.subshell(part.script)
        if part.kind in ("$(", "`"):
            return [output()]
        path = f"/dev/fd/{len(shell.files) + 10}"
        shell.files[os.path.normpath(path)] = output
        return [path]
    assert isinstance(part, WordGroup)
    if part.kind == "qualifier":
        return [""]
    expand(part.words, shell)  # Its substitutions run.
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
    if kind in ("-", "=", "?"):
        if not is_empty:
            return [NOT_EMPTY] if items == [UNKNOWN] else items or []
        value = [NOT_EMPTY if kind == "?" else argument]
        if kind != "-":
            shell.variables[part.name] = value
        return value
    if items is None:
        return [UNSET]
    if kind == "+":
        return ["" if is_empty else argument]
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
