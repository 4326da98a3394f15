"""One check, and whether it applies."""

from __future__ import annotations

import glob
import os
import re
import shlex

from recipes import _tools
from recipes._runtime import Options, patterns, state

_LINT, _TYPES, _TESTS = 1, 2, 3


class Check:
    def __init__(self, name: str, entry: Options, project: str, default_timeout: float) -> None:
        self.name = name
        self.project = project
        self.run: str | list[str] = entry.get("run") or ""
        self.shown = self.run if isinstance(self.run, str) else shlex.join(self.run)
        self.folder: str = os.path.normpath(os.path.join(project, entry.get("cwd", ".")))
        self.paths: list[str] = entry.get("paths", [])
        self.env: dict[str, str] = entry.get("env", {})
        self.needs: Options = entry.get("needs", {})
        self.timeout: float = entry.get("timeout", default_timeout)
        self.cost: float = entry.get("cost", _guessed_cost(name, self.shown))
        self.twins: list[Check] = []
        # A check that is edited, or run in another worktree, has no history.
        self.key = state.key(self.shown, self.folder, repr([self.paths, self.env, self.timeout]))

    @property
    def title(self) -> str:
        place = os.path.relpath(self.folder, self.project)
        return f"{self.name} (`{self.shown}`{'' if place == '.' else f' in {place}'})"

    def covers(self, path: str) -> bool:
        """Whether a path from the project's top is this check's, or a twin's."""
        if any(twin.covers(path) for twin in self.twins):
            return True
        if all(pattern.startswith("!") for pattern in self.paths):
            return not self.paths or patterns.matches(["*", *self.paths], path)
        return patterns.matches(self.paths, path)

    def lacks(self) -> str:
        """What the project must have before this check wakes, or an empty string."""
        files = self.needs.get("files", ())
        if files and not any(self._matching(pattern) for pattern in files):
            return " or ".join(files)
        texts = self.needs.get("contains", {})
        if texts and not self.shows({name: re.escape(text) for name, text in texts.items()}):
            return " or ".join(
                f"{text} in {name}" if text else name for name, text in texts.items()
            )
        tool: str = self.needs.get("tool", "")
        return tool if tool and not _tools.find(tool, self.folder, self.project) else ""

    def shows(self, signs: dict[str, str]) -> bool:
        """Whether a file in the check's folder matches one glob and its regular expression."""
        return any(
            _holds(file, expression)
            for pattern, expression in signs.items()
            for file in self._matching(pattern)
        )

    def _matching(self, pattern: str) -> list[str]:
        return glob.glob(os.path.join(glob.escape(self.folder), pattern))


def from_entries(entries: Options, project: str, default_timeout: float) -> list[Check]:
    """The checks that have a command."""
    checks = (Check(name, entry, project, default_timeout) for name, entry in entries.items())
    return [check for check in checks if check.shown.strip()]


def due(checks: list[Check], paths: list[str]) -> list[Check]:
    """The checks that are awake and cover one of the paths. A repeated command is due once."""
    found: dict[tuple[str, str, str], Check] = {}
    for check in checks:
        if not check.lacks():
            first = found.setdefault((check.shown, check.folder, repr(check.env)), check)
            if first is not check:
                first.twins.append(check)
    return [check for check in found.values() if any(map(check.covers, paths))]


def _guessed_cost(name: str, command: str) -> int:
    for text in (name, command):
        if re.search(r"test|spec|e2e", text):
            return _TESTS
        if re.search(r"type|mypy|pyright|\btsc\b|build|compile", text):
            return _TYPES
        if re.search(r"lint|format|fmt|style|ruff|flake8|biome|rubocop|\bvet\b", text):
            return _LINT
    return _TYPES


def _holds(file: str, expression: str) -> bool:
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as source:
            return re.search(expression, source.read(), re.MULTILINE) is not None
    except OSError:
        return False
