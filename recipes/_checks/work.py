"""What a turn did, as far as the judgement of a check needs it."""

from __future__ import annotations

import os
import re

from recipes import _turn
from recipes._checks.check import Check, text_of
from recipes._checks.outcome import Failure
from recipes._runtime import Event, Json
from recipes._tools import trouble
from recipes._turn import listing
from recipes._turn.compare import Changes

MAX_READ_FILES = 50
_DEFINES_TASKS = r"(?i)(?:makefile|justfile|\.mk|\.json|\.toml|\.ya?ml)$"
_CHOOSES_FILES = r"(?i)makefile$|justfile$|\.\w*ignore$|conftest\.py$"
_RUNS_NOTHING = r"(?i)\.(?:md|rst|txt|lock)$"


class Work:
    """paths: what changed, from the project's top. since: when that began.

    start: the marked listing of the tree at that time. created: the paths that it lacked.
    """

    def __init__(self, event: Event, paths: list[str], since: float, start: Json) -> None:
        self.event = event
        self.paths = paths
        self.since = since
        self.start = start
        self.created: list[str] = []

    @classmethod
    def of(cls, event: Event, paths: list[str], since: float, changes: Changes) -> Work:
        # A worktree that the turn entered on its way has no recorded commit.
        head = changes.before.get("head") or changes.now.get("head")
        work = cls(event, paths, since, {**changes.before, "head": head})
        work.created = listing.within(_turn.top(event), event.project, changes.created)
        return work

    def texts(self, path: str) -> tuple[str, str]:
        """What a changed file held before and holds now. Both are empty if that is not known."""
        file = os.path.normpath(os.path.join(self.event.project, path))
        before = _turn.text_before(self.event, file)
        return ("", "") if before is None else (before, text_of(file) or "")

    def broke_the_tool(self, check: Check, failure: Failure) -> bool:
        """Whether the turn is why a tool could not work, as after a typo in a script."""
        assert failure.trouble
        if failure.trouble.kind == trouble.EMPTY:
            decides = _CHOOSES_FILES + ("|test|spec" if failure.has_no_tests else "")
            return any(
                re.search(decides, path)
                or trouble.settings(path)
                or not os.path.lexists(os.path.join(check.project, path))
                for path in self.paths
            )
        if failure.trouble.kind == trouble.BROKEN:
            named = failure.trouble.files
            if not named:
                return any(map(check.is_set_by, self.paths))
            return any(os.path.basename(path) in named for path in self.paths)
        said = _words(failure.trouble.cause)
        for path in self.paths:
            file = os.path.join(check.project, path)
            is_a_program = not os.path.exists(file) or os.access(file, os.X_OK)
            if os.path.basename(path) in said and is_a_program:
                return True
        if failure.lacking:
            scripts = [path for path in self.paths if not re.search(_RUNS_NOTHING, path)]
            return any(self._gain(scripts, word) > 0 for word in _words(failure.lacking))
        task_files = [path for path in self.paths if re.search(_DEFINES_TASKS, path)]
        return any(self._gain(task_files, name) < 0 for name in {*said} & {*_words(check.shown)})

    def _gain(self, paths: list[str], word: str) -> int:
        """How much more often the files hold a word than they did."""
        pairs = map(self.texts, paths[:MAX_READ_FILES])
        return sum(_words(now).count(word) - _words(before).count(word) for before, now in pairs)


def _words(text: str) -> list[str]:
    code = re.sub(r"(?m)^\s*(?:import |from |#(?!!)|//).*", "", text)
    return re.findall(r"[\w.+-]*\w(?::[\w-]+)*", code.replace("\t-", "\t"))
