"""Runs a check that failed on a copy of the worktree without the agent's changes."""

from __future__ import annotations

import contextlib
import os
import re
import stat
import tempfile
import time

from recipes._checks import environment, findings
from recipes._checks.check import SOURCE, CannotRun, Check, is_test
from recipes._checks.child import Children
from recipes._checks.execute import Execution, TimedOut
from recipes._checks.findings import Finding
from recipes._checks.history import History
from recipes._checks.leaks import Watch
from recipes._checks.outcome import Failure
from recipes._checks.tree_copy import TreeCopy
from recipes._checks.work import Work
from recipes._journal.change import Change
from recipes._journal.records import Version
from recipes._runtime import state

MAX_COPY_SECONDS = 120
_DEPENDENCIES = r"(?:\.lock|-lock\.\w+|requirements.*\.txt|package\.json|pyproject\.toml|Pipfile)$"
# A server that is already running has the agent's code, and reads no file to show it.
_USES_A_SERVER = r"(?:localhost|127\.0\.0\.1|\[::1\]):\d"
_NO_DOCKER = "/hookgen/no-docker.sock"
_SPOILED = b") This is not code. (\n"
_UNPROVEN = (
    "it fails on a copy without the changes too, but that run may have used the changed code"
)


class Baseline:
    """What a check finds without the agent's changes.

    names: its findings. trouble: the kind of trouble that kept the tool from working, if any.
    doubt: why it cannot show that a failure is old, if it cannot.
    """

    def __init__(self, names: list[str], trouble: str = "", doubt: str = "") -> None:
        self.names = names
        self.trouble = trouble
        self.doubt = doubt


def name_of(finding: Finding) -> str:
    """Return how a finding is stored: without the tool's words, which may quote a secret."""
    return f"{state.key(finding.key.removeprefix(finding.file))} {finding.file}"


def not_among(found: list[Finding], names: list[str], renamed: list[str]) -> list[Finding]:
    """Return the findings that `names` do not account for. The `renamed` files count as one."""

    def stored(name: str) -> Finding:
        what, _, file = name.partition(" ")
        return Finding.stored(what if file in renamed else name)

    now = {stored(name_of(finding)): finding for finding in found}
    return [now[left] for left in findings.unmatched(list(now), list(map(stored, names)))]


class Baselines:
    """Measures the baselines of one event on one copy. `close` deletes that."""

    def __init__(self, work: Work, children: Children, deadline: float) -> None:
        # The run may have built files, and a slow one leaves time for more changes.
        work.journal.look_again()
        now = Work(work.event, work.recipe)
        self._work = work if now.mark() == work.mark() else now
        self._children = children
        self._deadline = deadline
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._copy: TreeCopy | None = None
        self._since = min((change.since for change in now.everywhere), default=time.time())
        # A build that the agent started may rewrite ignored files. Only its own edits go back.
        changes = [change for change in now.everywhere if change.by_edit_tool or not change.ignored]
        self._without = {change: work.journal.without(change) for change in changes}

    def close(self) -> None:
        if self._scratch:
            with contextlib.suppress(OSError):
                self._scratch.cleanup()
        self._scratch = self._copy = None

    def of(self, check: Check, failures: list[Failure], history: History) -> Baseline:
        """Return the baseline for these `failures`, from `history` if its content is known."""
        replaced = {change.path: left for change, left in self._without.items() if left is not None}
        if len(replaced) < len(self._without):
            return Baseline([], doubt="its changes cannot be separated from someone else's")
        content = self._work.digest(check, replaced)
        if content in history.passed:
            return Baseline([])
        paths = None if check.scope(self._work.paths) is None else check.selected(self._work.paths)
        key = state.key(content, repr(paths), repr(environment.last_install(check)))
        if key in history.baselines:
            return Baseline(*history.baselines[key])
        try:
            baseline = self._measure(check, paths, failures)
        except TimedOut:
            baseline = Baseline([], doubt="the run on a copy without the changes timed out")
        except (OSError, CannotRun) as error:
            baseline = Baseline([], doubt=f"it cannot run on a copy without the changes: {error}")
        # A build or a fixer has changed the copy, and a copy that was cut short is of no use.
        if check.alone or self._copy is None:
            self.close()
        # Other changes may give the proof that these did not.
        if not (baseline.doubt and baseline.names):
            measured = baseline.names, baseline.trouble, baseline.doubt
            history.baselines = {**history.baselines, key: measured}
        return baseline

    def _measure(self, check: Check, paths: list[str] | None, failures: list[Failure]) -> Baseline:
        copy = self.copy()
        files = None if paths is None else check.files(paths, copy.path)
        if files == [] and not any(failure.trouble for failure in failures):
            return Baseline([])
        # Where all its files are new, the whole project shows whether the tool worked before.
        files = files or None
        built = [*copy.recent, *map(copy.path, copy.recent)]
        watch = Watch([change.file for change in self._without], built)
        before = self._run(check, files, copy)
        reads, found = watch.reads(), _findings(before)
        troubles = [failure.trouble.kind for failure in before if failure.trouble]
        baseline = Baseline(list(map(name_of, found)), "".join(troubles[:1]))
        if len(troubles) == len(before):
            return baseline
        if self._has_new_packages(check):
            baseline.doubt = "dependencies changed, and the old ones are no longer installed"
        elif reads != set() or not copy.is_whole or _uses_a_server(check, failures):
            excuses_any = not _keys(found).isdisjoint(_keys(_findings(failures)))
            if not (excuses_any and self._reads_the_copy(check, files, found, reads or set())):
                baseline.doubt = _UNPROVEN
        return baseline

    def copy(self) -> TreeCopy:
        """Return the worktree without the agent's changes. Raises OSError."""
        if self._copy:
            return self._copy
        journal = self._work.journal
        self._scratch = tempfile.TemporaryDirectory(prefix="hookgen-")
        deadline = min(self._deadline, time.monotonic() + MAX_COPY_SECONDS)
        ignored = list(journal.snapshot().ignored)
        copy = TreeCopy(journal.top, self._scratch.name, ignored, deadline, self._since)
        # The deepest first, in case the agent made a folder where a file was.
        for change in reversed(self._without):
            self._take_back(change, copy)
        self._copy = copy
        return copy

    def _take_back(self, change: Change, copy: TreeCopy) -> None:
        left = self._without[change]
        version = left if isinstance(left, Version) else change.now
        content = left if isinstance(left, bytes) else self._work.journal.read(version, change.path)
        if content is None and version.exists:
            raise OSError(f"there is no earlier copy of {change.path}")
        mode = stat.S_IFLNK if version.mode == "link" else int(version.mode or "0", 8)
        copy.put(change.file, content, mode)

    def _run(self, check: Check, files: list[str] | None, copy: TreeCopy) -> list[Failure]:
        deadline = min(self._deadline, time.monotonic() + check.timeout)
        execution = Execution(check, self._children, deadline, copy)
        # Docker Compose would recreate the user's containers, with the copy mounted in them.
        execution.env["DOCKER_HOST"] = f"unix://{_NO_DOCKER}"
        failures = execution.of_check(files, [])
        if any(_NO_DOCKER in failure.text for failure in failures):
            raise CannotRun("it needs Docker")
        return failures

    def _has_new_packages(self, check: Check) -> bool:
        asked = any(re.search(_DEPENDENCIES, change.path) for change in self._without)
        return asked and environment.last_install(check) > self._since

    def _reads_the_copy(
        self, check: Check, files: list[str] | None, before: list[Finding], reads: set[str]
    ) -> bool:
        """Spoil the changed files in the copy, and return whether that shows in the result.

        Spoil those whose real file was read, or else the code that the tests may import.
        """
        copy = self.copy()
        changes = [change for change in self._without if os.path.isfile(copy.path(change.file))]
        changes = [change for change in changes if change.file in reads] or changes
        code = [change for change in changes if re.search(SOURCE, change.path)] or changes
        spoiled = [change for change in code if not is_test(change.path)] or code
        try:
            for change in spoiled:
                copy.put(change.file, _SPOILED, 0o755)
            after = _findings(self._run(check, files, copy)) if spoiled else before
        finally:
            for change in spoiled:
                self._take_back(change, copy)
        # A linter's new complaint says nothing of what the rest of the command reads.
        if tests := _keys(before, "test"):
            return tests != _keys(after, "test")
        return bool(_keys(before) - _keys(after)) if reads else _keys(before) != _keys(after)


def _keys(found: list[Finding], rule: str = "") -> set[str]:
    return {finding.key for finding in found if rule in ("", finding.rule)}


def _findings(failures: list[Failure]) -> list[Finding]:
    return [finding for failure in failures for finding in failure.findings]


def _uses_a_server(check: Check, failures: list[Failure]) -> bool:
    texts = [check.shown, *(failure.text for failure in failures)]
    return any(re.search(_USES_A_SERVER, text) for text in texts)
