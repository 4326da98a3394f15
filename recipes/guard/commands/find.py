"""`find` and `fd`. The policy tries what they select on the files that git lists."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase

from recipes._shell.arguments import Arguments
from recipes.guard.effects.plan import FOUND, Process, printing

_STARTS = ("-exec", "-execdir", "-ok", "-okdir")
_EMPTY_TESTS = (("-empty", ""), ("-type", "l"), ("-xtype", "l"))
_FD_STARTS = ("-x", "-X", "--exec", "--exec-batch")
_VALUED = (
    "-name -iname -path -ipath -wholename -regex -iregex -regextype -type -maxdepth -mindepth "
    "-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -user -group -perm -printf -inum "
    "-links -lname -xtype"
)


class Term:
    """A test, action or operator of an expression, with its value or the command that it starts."""

    def __init__(self, name: str, value: str = "") -> None:
        self.name = name
        self.value = value
        self.command: list[str] = []

    def test(self, path: str, is_folder: bool) -> bool | None:
        """Return None for a test such as -mtime, which then holds whether negated or not."""
        name, value = self.name, self.value
        subject = path.rpartition("/")[2] if name in ("-name", "-iname") else path
        if name in ("-name", "-path", "-wholename"):
            return fnmatchcase(subject, value)
        if name in ("-iname", "-ipath"):
            return fnmatchcase(subject.lower(), value.lower())
        if name == "-type":
            return ("d" if is_folder else "f") in value
        if name in ("-regex", "-iregex"):
            # Matching the expression could hang the hook, so only look for its words.
            words = "".join(char if char.isalnum() else " " for char in value).split()
            return not words or subject.endswith(tuple(words))
        return False if name in ("-empty", "-inum", "-xtype") else None


class FindSelection:
    """The paths under one root for which an expression gets as far as its action."""

    def __init__(self, root: str, typed: str, terms: list[Term], action: Term) -> None:
        self.root = root
        self._typed = typed.rstrip("/")
        self._terms = terms
        self._action = action
        self._numbers = {term.name: int(term.value[:9]) for term in terms if term.value.isdecimal()}
        self._reached: dict[str, list[Term]] = {}
        before = terms[: terms.index(action)]
        self.names = _names(before)
        # Deleting empty files or links loses nothing.
        self.only_empty = any((term.name, term.value) in _EMPTY_TESTS for term in before)

    def takes(self, file: str, recursive: bool) -> bool:
        """Whether the action reaches `file`, or with `recursive` a folder above it."""
        parts = file.split("/")
        deepest = min(len(parts), self._numbers.get("-maxdepth", len(parts)))
        for depth in range(self._numbers.get("-mindepth", 0), deepest + 1):
            path, is_folder = "/".join([self._typed, *parts[:depth]]), depth < len(parts)
            if path not in self._reached:
                self._reached[path] = []
                _evaluate(iter(self._terms), path, is_folder, self._reached[path])
            if self._action in self._reached[path] and (recursive or not is_folder):
                return True
            if any(term.name == "-prune" for term in self._reached[path]):
                break
        return False


def _evaluate(terms: Iterator[Term], path: str, is_folder: bool, reached: list[Term]) -> bool:
    """Whether the terms up to a `)` hold for a path. Adds those that `find` runs to `reached`."""
    # `earlier`: an alternative before the last -o held, so `find` skips the rest.
    earlier, holds, negated = False, True, False
    for term in terms:
        if term.name == ")":
            break
        if term.name in ("-o", "-or"):
            earlier, holds = earlier or holds, True
        elif term.name in ("!", "-not"):
            negated = not negated
        else:
            noted = reached if holds and not earlier else []
            noted.append(term)
            result = term.test(path, is_folder)
            if term.name == "(":
                result = _evaluate(terms, path, is_folder, noted)
            holds, negated = holds and result != negated, False
    return earlier or holds


def _names(terms: list[Term]) -> list[str]:
    """Return the -name patterns that select files for the action that follows `terms`."""
    names: list[str] = []
    groups: list[bool] = []  # For each open bracket, whether it is negated.
    for previous, term in zip([Term(""), *terms], terms):
        negated = previous.name in ("!", "-not")
        if term.name in ("(", ")"):
            groups = [*groups, negated] if term.name == "(" else groups[:-1]
        elif term.name in ("-o", "-or") and (not groups or previous.name == "-prune"):
            names = []
        elif term.name in ("-name", "-iname") and not (negated or any(groups)):
            names.append(term.value)
    return names


def find(call: Process) -> None:
    words = [word for word in call.args if word not in ("-H", "-L", "-P", "-E")]
    count = next((at for at, word in enumerate(words) if word[:1] in ("-", "(", "!")), len(words))
    roots, terms = words[:count] or ["."], _terms(words[count:])
    for term in terms:
        if term.name == "-delete":
            call.touch_all("delete", _select(call, roots, terms, term))
        elif term.command:
            for found in _select(call, roots, terms, term):
                call.start([word.replace("{}", found) for word in term.command])
    call.printed = printing(listing(call, roots, words[count:]))


def fd(call: Process) -> None:
    end = next((at for at, word in enumerate(call.args) if word in _FD_STARTS), len(call.args))
    given = Arguments(call.args[:end], "-e -t -E -d --extension --type --exclude --max-depth")
    name = given.first if given.has("-g --glob") else f"*{given.first.strip('^$.')}*"
    expression = ["-name", name.replace("\\", "")] if name != "**" else []
    for extension in given.values("-e --extension")[:1]:
        expression += ["-name", f"*.{extension}"]
    if command := call.args[end + 1 :]:
        expression += ["-exec", *command, *([] if "{}" in command else ["{}"]), ";"]
    call.start(["find", *(given.operands[1:] or ["."]), *expression])


def listing(call: Process, roots: list[str], expression: list[str]) -> str:
    """Return what `find` would print: one word that stands for its selection under each root."""
    terms = _terms(expression)
    action = next((term for term in terms if term.name in ("-print", "-print0", "-printf")), None)
    if not action:
        action = Term("-print")
        terms = [Term("("), *terms, Term(")"), action]
    return "\n".join(_select(call, roots, terms, action))


def _select(call: Process, roots: list[str], terms: list[Term], action: Term) -> list[str]:
    call.shell.spend(len(roots) * len(terms))
    words = []
    for root in roots:
        words.append(f"{FOUND}{len(call.shell.selections)}{FOUND}")
        call.shell.selections[words[-1]] = FindSelection(call.resolve(root), root, terms, action)
    return words


def _terms(words: list[str]) -> list[Term]:
    terms = []
    rest, valued = iter(words), _VALUED.split()
    for word in rest:
        terms.append(Term(word, next(rest, "") if word in valued else ""))
        while word in _STARTS and (inner := next(rest, ";")) not in (";", "+"):
            terms[-1].command.append(inner)
    return terms
