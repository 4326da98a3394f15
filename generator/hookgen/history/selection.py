"""Which runs a question is about, and which changed files none of them saw."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from hookgen import git
from hookgen.errors import HookgenError
from hookgen.history.runs import BLOCKS, LoggedRun

_READING_TOOLS = ("Read", "Grep", "Glob")


@cache
def real(path: str) -> Path:
    return Path(os.path.realpath(path))


class Area:
    """The repository around a folder with all its worktrees, or outside git, the folder itself."""

    def __init__(self, folder: Path) -> None:
        self.tree = git.top(folder)
        self.top = self.tree or folder
        others = git.worktrees(self.tree) if self.tree else []
        self._tops = [real(str(top)) for top in (self.top, *others)]
        self.holds = cache(self._holds)

    def _holds(self, project: str) -> bool:
        if not project:
            return False
        # Outside git, nothing but the log says where the project around a folder begins.
        around = not self.tree and self.top.is_relative_to(real(project))
        return around or any(real(project).is_relative_to(top) for top in self._tops)


@dataclass
class Filter:
    place: Area | None
    event: str | None
    recipe: str | None
    file: str | None
    decision: str | None
    since: float

    def takes(self, run: LoggedRun) -> bool:
        return (
            run.time >= self.since
            and (self.place is None or self.place.holds(run.project))
            and (self.event is None or self.event.lower() == run.event.lower())
            and (self.recipe is None or self.recipe in (run.hook, *(s.recipe for s in run.recipes)))
            and (self.file is None or any(_is_named(self.file, file, run) for file in run.files))
            and (self.decision is None or self._was_decided(run))
        )

    def _was_decided(self, run: LoggedRun) -> bool:
        """One recipe's error or block counts, even where another gave the run its decision."""
        made = {step.decision for step in run.recipes if self.recipe in (None, step.recipe)}
        if not self.recipe:
            made.discard("pass")
        if not (self.recipe and run.recipes):
            made.add(run.decision)
        return not made.isdisjoint(BLOCKS if self.decision == "block" else [self.decision])


def _is_named(wanted: str, file: str, run: LoggedRun) -> bool:
    """By a path from here, or by a gitignore-style pattern from the top of the run's project."""
    if real(file).is_relative_to(real(wanted)):
        return True
    return _pattern(wanted).match_file(file.removeprefix(run.project))


@cache
def _pattern(text: str) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines([text])
    except ValueError:
        return GitIgnoreSpec.from_lines([])


def unseen(place: Area, runs: list[LoggedRun]) -> list[str]:
    """The files that git calls changed and that no run names, other than as read or refused."""
    if not place.tree:
        raise HookgenError(f"{place.top} is not in a git repository, so no file counts as changed.")
    seen = {
        real(file)
        for run in runs
        if run.tool not in _READING_TOOLS and run.decision != "deny"
        for file in run.files
    }
    return [
        name
        for name in git.changed_files(place.tree)
        if real(str(place.tree / name)) not in seen and "/.claude/hookgen/" not in f"/{name}"
    ]
