"""One check, and whether it applies."""

from __future__ import annotations

import glob
import os
import re
import shlex
from collections.abc import Callable, Iterable

from recipes import _tools
from recipes._runtime import Json, patterns, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    Command = str | list[str]

FILES = "{files}"
LINT, _TYPES, _TESTS = 1, 2, 3


class CannotRun(Exception):
    """A check would say nothing about this tree. The text says why, and what to do."""


class Check:
    """`entry` holds its settings, with the manifest's defaults filled in."""

    def __init__(self, name: str, entry: Json, project: str) -> None:
        self.name = name
        self.project = project
        self.run: Command = entry.get("run") or ""
        self.whole: Command = entry.get("whole") or ""
        self.fix: Command = entry.get("fix") or ""
        self.shown = shown(self.run)
        self.folder: str = os.path.normpath(os.path.join(project, entry["cwd"]))
        self.paths: list[str] = entry.get("paths", [])
        self.settings: list[str] = entry.get("settings", [])
        self.env: dict[str, str] = entry.get("env", {})
        self.needs: Json = entry.get("needs", {})
        self.backs_up: str = entry.get("backs_up", "")
        self.timeout: float = entry["timeout"]
        self.cost: float = entry.get("cost", _guessed_cost(name, self.shown))
        self.twins: list[Check] = []
        # A pass does not stand for a check that was edited, or that runs in another worktree.
        self.key = state.key(self.folder, repr(sorted(entry.items())))

    @property
    def place(self) -> str:
        """Its folder, from the project's top."""
        return os.path.relpath(self.folder, self.project).replace(os.sep, "/")

    @property
    def whole_command(self) -> Command:
        """The command for the whole project."""
        if self.whole or isinstance(self.run, str):
            return self.whole or str(self.run).replace(FILES, ".")
        return [word.replace(FILES, ".") for word in self.run]

    @property
    def title(self) -> str:
        return f"{self.name} (`{self.shown}`{'' if self.place == '.' else f' in {self.place}'})"

    def covers(self, path: str) -> bool:
        """Whether a change to a path from the project's top concerns it, or one of its twins."""
        return self._selects(path) or self.is_set_by(path)

    def is_set_by(self, path: str) -> bool:
        return any(patterns.matches(one.settings, path) for one in (self, *self.twins))

    def files(self, paths: list[str]) -> list[str]:
        """What `{files}` stands for after a change to `paths`: existing files, from its folder."""
        chosen = (path for path in paths if self._selects(path) and not self.is_set_by(path))
        return self._from_folder(chosen, lambda at: os.path.isfile(at) and not os.path.islink(at))

    def deleted(self, paths: list[str]) -> list[str]:
        """Those of the changed `paths` that are gone, from its folder."""
        return self._from_folder(paths, lambda at: not os.path.lexists(at))

    def scope(self, paths: list[str]) -> list[str] | None:
        """The files to check after a change to `paths`. None stands for the whole project."""
        is_whole = FILES not in self.shown or any(map(self.is_set_by, paths))
        return None if is_whole else self.files(paths)

    def dormancy(self) -> str:
        """For how long this check is dormant, or an empty string if it is not."""
        if (rival := self.needs.get("without")) and self.find(rival):
            return f"while {rival} is installed"
        return (lacking := self._lacks()) and f"until the project has {lacking}"

    def _lacks(self) -> str:
        files = self.needs.get("files", ())
        if files and not any(self._matching(pattern) for pattern in files):
            return " or ".join(files)
        texts = self.needs.get("contains", {})
        if texts and not self.shows({name: re.escape(text) for name, text in texts.items()}):
            return " or ".join(
                f"{text} in {name}" if text else name for name, text in texts.items()
            )
        tool = self.needs.get("tool", "")
        return str(tool) if tool and not self.find(tool) else ""

    def find(self, program: str) -> str:
        return _tools.find(program, self.folder, self.project)

    def shows(self, signs: dict[str, str]) -> bool:
        """Whether a file in the check's folder matches one glob and its regular expression."""
        texts = ((text_of(file), sign) for at, sign in signs.items() for file in self._matching(at))
        return any(text is not None and re.search(sign, text, re.MULTILINE) for text, sign in texts)

    def _from_folder(self, paths: Iterable[str], wanted: Callable[[str], bool]) -> list[str]:
        files = filter(wanted, (os.path.join(self.project, path) for path in paths))
        return sorted({os.path.relpath(file, self.folder).replace(os.sep, "/") for file in files})

    def _selects(self, path: str) -> bool:
        if any(twin._selects(path) for twin in self.twins):
            return True
        only_exclusions = all(pattern.startswith("!") for pattern in self.paths)
        return patterns.matches(["*", *self.paths] if only_exclusions else self.paths, path)

    def _matching(self, pattern: str) -> list[str]:
        return glob.glob(os.path.join(glob.escape(self.folder), pattern))


def shown(command: Command) -> str:
    if isinstance(command, str):
        return command
    return " ".join(word if word == FILES else shlex.quote(word) for word in command)


def from_entries(entries: Json, project: str) -> list[Check]:
    """The checks that have a command."""
    checks = (Check(name, entry, project) for name, entry in entries.items())
    return [check for check in checks if check.shown.strip()]


def awake(checks: list[Check]) -> list[Check]:
    """The checks that are not dormant. One that repeats a command becomes a twin of the first."""
    found: dict[tuple[str, str, str], Check] = {}
    for check in checks:
        if not check.dormancy():
            first = found.setdefault((check.shown, check.folder, repr(check.env)), check)
            if first is not check and check not in first.twins:
                first.twins.append(check)
    return list(found.values())


def due(checks: list[Check], paths: list[str]) -> list[Check]:
    """The checks that a change to `paths` calls for."""
    return [one for one in awake(checks) if any(map(one.covers, paths)) and one.scope(paths) != []]


def watch(checks: list[Check], path: str) -> bool:
    """Whether one of the checks asks for a path by a pattern, and not just for all files."""
    return any(one.paths and one.covers(path) for one in checks)


def _guessed_cost(name: str, command: str) -> int:
    for text in (name, command):
        if re.search(r"test|spec|e2e", text):
            return _TESTS
        if re.search(r"type|mypy|pyright|\btsc\b|build|compile", text):
            return _TYPES
        if re.search(r"lint|format|fmt|style|ruff|flake8|biome|rubocop|\bvet\b", text):
            return LINT
    return _TYPES


def text_of(file: str) -> str | None:
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as source:
            return source.read()
    except OSError:
        return None
