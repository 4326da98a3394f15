"""The files that a `find` expression selects. The policy tries it on the files that git lists."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase

# An option or an operator, and its value.
Term = tuple[str, str]


class FindSelection:
    """The paths under one root for which an expression gets as far as its action."""

    def __init__(self, root: str, typed: str, terms: list[Term], action: int) -> None:
        self.root = root
        self._typed = typed.rstrip("/")
        self._terms = terms
        self._action = action
        self._depths = {name: int(value[:9]) for name, value in terms if value.isdecimal()}
        self._trials: dict[str, _Trial] = {}
        before = terms[:action]
        self.names = _names(before)
        self.only_empty = not {("-empty", ""), ("-type", "l"), ("-xtype", "l")}.isdisjoint(before)

    def takes(self, file: str, recursive: bool) -> bool:
        """Whether the action reaches `file`, or with `recursive` a folder above it."""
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

    def evaluate(self, terms: Iterator[tuple[int, Term]], is_live: bool) -> bool:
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


def _names(terms: list[Term]) -> list[str]:
    """Return the -name patterns that select files for the action that follows `terms`."""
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
