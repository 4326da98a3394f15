"""`find` and `fd`. What they would print or act on is a Selection, tried later on git's files."""

from __future__ import annotations

from fnmatch import fnmatchcase

from recipes.guard.effects import FOUND, UNKNOWN, Arguments, Call, Effect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from recipes.guard.effects.shell import Shell

_STARTS = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTS = ("-print", "-print0", "-printf")
_WITH_VALUE = frozenset({
    "-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-regextype", "-type",
    "-maxdepth", "-mindepth", "-mtime", "-mmin", "-atime", "-amin", "-ctime", "-cmin", "-newer",
    "-newermt", "-size", "-user", "-group", "-perm", "-printf", "-inum", "-links", "-lname",
    "-xtype",
})  # fmt: skip
_Term = tuple[str, str]


class Selection:
    """The paths under one root for which an expression gets as far as its action."""

    def __init__(self, root: str, typed: str, terms: list[_Term], action: int) -> None:
        self.root = root
        self._typed = typed.rstrip("/")
        self._terms = terms
        self._action = action
        self._depths = {name: int(value[:9]) for name, value in terms if value.isdecimal()}
        self._trials: dict[str, _Trial] = {}
        before = terms[:action]
        self.names = _names(before)
        self.only_empty = ("-empty", "") in before or any(
            v == "l" for n, v in before if "type" in n
        )

    def takes(self, file: str, recursive: bool) -> bool:
        """Whether a file, relative to the root, goes: itself, or with a folder above it."""
        parts = file.split("/")
        for depth in range(min(len(parts), self._depths.get("-maxdepth", len(parts))) + 1):
            if depth < self._depths.get("-mindepth", 0):
                continue
            is_folder = depth < len(parts)
            trial = self._trial("/".join([self._typed, *parts[:depth]]), is_folder)
            if trial.reached and (recursive or not is_folder):
                return True
            if trial.pruned:
                break
        return False

    def _trial(self, path: str, is_folder: bool) -> _Trial:
        if path not in self._trials:
            self._trials[path] = _Trial(path, is_folder, self._action)
            self._trials[path].evaluate(iter(enumerate(self._terms)), True)
        return self._trials[path]


class _Trial:
    """One path put through an expression. A test that needs the disk, such as -mtime, holds."""

    def __init__(self, path: str, is_folder: bool, action: int) -> None:
        self.path = path
        self.is_folder = is_folder
        self.action = action
        self.reached = self.pruned = False

    def evaluate(self, terms: Iterator[tuple[int, _Term]], is_live: bool) -> bool:
        earlier, holds, negated = False, True, False
        for index, (name, value) in terms:
            runs = is_live and holds and not earlier
            if name == ")":
                break
            if name in ("-o", "-or"):
                earlier, holds = earlier or holds, True
            elif name in ("!", "-not"):
                negated = not negated
            else:
                self.reached |= runs and index == self.action
                self.pruned |= runs and name == "-prune"
                result = self.evaluate(terms, runs) if name == "(" else self._test(name, value)
                holds, negated = holds and (result is None or result != negated), False
        return earlier or holds

    def _test(self, name: str, value: str) -> bool | None:
        subject = self.path.rpartition("/")[2] if name in ("-name", "-iname") else self.path
        if name in ("-name", "-path", "-wholename"):
            return fnmatchcase(subject, value)
        if name in ("-iname", "-ipath"):
            return fnmatchcase(subject.lower(), value.lower())
        if name == "-type":
            return ("d" if self.is_folder else "f") in value
        if name in ("-regex", "-iregex"):
            # The user's expression could take for ever, so only its words are looked for.
            words = "".join(char if char.isalnum() else " " for char in value).split()
            return not words or any(subject.endswith(word) for word in words)
        return False if name in ("-empty", "-inum", "-xtype") else None


def find(call: Call) -> None:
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


def fd(call: Call) -> None:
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


def listing(call: Call, roots: list[str], tests: list[str]) -> str:
    """What `find` would print, for another program that walks folders."""
    terms = [*_terms(tests)[0], ("-print", "")]
    return "\n".join(_select(call, roots, terms, len(terms) - 1))


def narrow(effect: Effect, path: str, shell: Shell) -> None:
    """Point an effect at the selection that a word stands for."""
    number = path.strip(FOUND)
    if number.isdecimal() and int(number[:9]) < len(shell.selections):
        effect.selection = shell.selections[int(number[:9])]
        effect.path = effect.selection.root
    else:
        effect.path = UNKNOWN


def _select(call: Call, roots: list[str], terms: list[_Term], action: int) -> list[str]:
    selections = call.shell.selections
    first = len(selections)
    call.shell.spend(len(roots) * len(terms))
    selections += (Selection(call.resolve(root), root, terms, action) for root in roots)
    return [f"{FOUND}{number}{FOUND}" for number in range(first, len(selections))]


def _names(terms: list[_Term]) -> list[str]:
    """The name patterns that lead to the action after these terms."""
    names: list[str] = []
    depth, negated_at = 0, None
    for (previous, _), (name, value) in zip([("", ""), *terms], terms):
        negated = previous in ("!", "-not")
        if name == "(" and negated and negated_at is None:
            negated_at = depth
        depth += (name == "(") - (name == ")")
        negated_at = None if negated_at == depth else negated_at
        if name in ("-o", "-or") and (not depth or previous == "-prune"):
            names = []
        elif name in ("-name", "-iname") and not negated and negated_at is None:
            names.append(value)
    return names


def _terms(words: list[str]) -> tuple[list[_Term], dict[int, list[str]]]:
    """The expression, and the command that each -exec in it starts."""
    terms: list[_Term] = []
    started: dict[int, list[str]] = {}
    rest = iter(words)
    for word in rest:
        if word in _STARTS:
            command = started[len(terms)] = []
            while (inner := next(rest, ";")) not in (";", "+"):
                command.append(inner)
        terms.append((word, next(rest, "") if word in _WITH_VALUE else ""))
    return terms, started
