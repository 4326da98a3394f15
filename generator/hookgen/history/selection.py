"""Filters the runs for `hookgen log`, and finds the changed files that none of them saw."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from os.path import realpath
from pathlib import Path

from pathspec import GitIgnoreSpec

from hookgen import git
from hookgen.errors import HookgenError
from hookgen.history.runs import BLOCKS, LoggedRun

_READING_TOOLS = ("Read", "Grep", "Glob")


@dataclass
class RunFilter:
    everywhere: bool
    event: str | None
    recipe: str | None
    file: str | None
    decision: str | None
    since: float

    def __post_init__(self) -> None:
        self.tree = git.top(Path.cwd())
        self.top = self.tree or Path.cwd()
        # The log repeats a few paths thousands of times.
        self._real = cache(lambda path: Path(realpath(path)))
        worktrees = git.worktrees(self.tree) if self.tree else []
        self._tops = {self._real(top) for top in (self.top, *worktrees)}
        self._pattern = GitIgnoreSpec.from_lines([])
        with suppress(ValueError):
            self._pattern = GitIgnoreSpec.from_lines([self.file or ""])

    def takes(self, run: LoggedRun) -> bool:
        return (
            run.time >= self.since
            and self.is_here(run)
            and (self.event is None or self.event.lower() == run.event.lower())
            and (self.recipe is None or self.recipe in (run.hook, *(s.recipe for s in run.recipes)))
            and (self.file is None or any(self._is_named(file, run) for file in run.files))
            and (self.decision is None or self._was_decided(run))
        )

    def is_here(self, run: LoggedRun) -> bool:
        """Return True for a run in any worktree of this repository or, outside git, this folder."""
        if self.everywhere:
            return True
        if not run.project:
            return False
        project = self._real(run.project)
        # Outside git, this folder may be a subfolder of the project that the run names.
        is_around = not self.tree and self.top.is_relative_to(project)
        return is_around or any(map(project.is_relative_to, self._tops))

    def unseen(self, runs: list[LoggedRun]) -> list[str]:
        """Return the changed files that no run names, other than as read or refused."""
        if not self.tree:
            raise HookgenError(f"{self.top} is not in a git repository, so no file is changed.")
        acted = [run for run in runs if run.tool not in _READING_TOOLS and run.decision != "deny"]
        seen = {self._real(file) for run in acted for file in run.files}
        changed = git.changed_files(self.tree)
        names = [name for name in changed if "/.claude/hookgen/" not in f"/{name}"]
        return [name for name in names if self._real(self.tree / name) not in seen]

    def _is_named(self, file: str, run: LoggedRun) -> bool:
        """Match by a path from here, or by a gitignore-style pattern from the run's project."""
        is_inside = self._real(file).is_relative_to(self._real(self.file))
        return is_inside or self._pattern.match_file(file.removeprefix(run.project))

    def _was_decided(self, run: LoggedRun) -> bool:
        # One recipe's error or block counts, even where another gave the run its decision.
        made = {step.decision for step in run.recipes if self.recipe in (None, step.recipe)}
        if not self.recipe:
            # But the run passed only if it did as a whole.
            made = (made - {"pass"}) | {run.decision}
        elif not run.recipes:
            made = {run.decision}
        return not made.isdisjoint(BLOCKS if self.decision == "block" else [self.decision])
