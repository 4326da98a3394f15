"""Tells new failures from old, by running the check on a copy without the agent's changes."""

from __future__ import annotations

import contextlib
import os
import re
import stat
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from recipes._checks import environment
from recipes._checks.check import SOURCE, CannotRun, Check, is_test
from recipes._checks.execute import KNOWN, Execution, Processes, TimedOut, Verdict
from recipes._checks.findings import LINE, TEST, Finding
from recipes._checks.leaks import Watch
from recipes._checks.outcome import Failure
from recipes._checks.tree_copy import TreeCopy
from recipes._checks.work import History, Work
from recipes._journal.change import Change
from recipes._journal.records import Version
from recipes._runtime import state
from recipes._tools import trouble

_DEPENDENCIES = r"(?:\.lock|-lock\.\w+|requirements.*\.txt|package\.json|pyproject\.toml|Pipfile)$"
# A server that is already running has loaded the agent's code, so no file read gives that away.
_USES_A_SERVER = r"(?:localhost|127\.0\.0\.1|\[::1\]):\d"
_SETTINGS_ENDINGS = (".toml", ".json", ".yml", ".yaml", ".ini", ".cfg")
_NO_DOCKER = "/hookgen/no-docker.sock"
_SPOILED = b") This is not code. (\n"
_OVERLAPPING = "the agent and someone else changed the same or adjacent lines"
_UNPROVEN = (
    "it fails on a copy without the changes too, but that run may have used the changed code"
)


class Baseline(NamedTuple):
    """What a check finds without the agent's changes.

    names: its findings. trouble: the kind of trouble that kept the tool from working, if any.
    doubt: why it cannot show that a failure is old, if it cannot.
    unsteady: the lines of tests' reasons that differ from run to run, as a random value does.
    """

    names: list[str]
    trouble: str = ""
    doubt: str = ""
    unsteady: Sequence[str] = ()


def name_of(finding: Finding) -> str:
    """Return how a finding is stored: without the tool's words, which may quote a secret."""
    return f"{state.key(finding.key.removeprefix(finding.file), finding.code)} {finding.file}"


def not_among(found: list[Finding], names: list[str], renamed: list[str]) -> list[Finding]:
    """Return the findings that `names` do not account for. The `renamed` files count as one."""

    def general(name: str) -> str:
        what, _, file = name.partition(" ")
        return what if file in renamed else name

    left = Counter(map(general, names))
    new = []
    for finding in found:
        name = general(name_of(finding))
        left[name] -= 1
        if left[name] < 0:
            new.append(finding)
    return new


class Baselines:
    """Measures the baselines of one event, all on the same copy. `close` deletes the copy."""

    def __init__(self, work: Work, processes: Processes) -> None:
        # The failed run may have built files. Use the newer state, unless the agent edited more.
        now = work.again()
        self._work = work if now.mark() == work.mark() else now
        self._processes = processes
        self._cleanup = contextlib.ExitStack()
        self._copy: TreeCopy | None = None
        self._since = min((change.since for change in now.everywhere), default=time.time())
        # Of ignored files, undo only the agent's direct edits. The rest is build output.
        self._changes = [item for item in now.everywhere if item.by_edit_tool or not item.ignored]
        self._without: dict[Change, Version | bytes | None] = {}

    def close(self) -> None:
        self._copy = None
        with contextlib.suppress(OSError):
            self._cleanup.close()

    def compare(self, verdict: Verdict, history: History, has_backup: bool) -> None:
        """Move the findings that the baseline has too from `new` to `old`.

        With `has_backup`, another check runs the steps that this one may hide.
        """
        check, baseline = verdict.check, self._baseline(verdict, history)
        if baseline.trouble and any(failure.trouble for failure in verdict.failures):
            verdict.excuse_trouble()
        elif baseline.trouble not in ("", trouble.EMPTY):
            baseline = Baseline([], doubt="its tool cannot run on a copy without the changes")
        if not verdict.failures or check.must_pass:
            return
        changes = self._work.changes
        added_or_deleted = [
            check.from_folder(path)
            for path, change in changes.items()
            if change.before.exists != change.now.exists
        ]
        found = _steadied(verdict.new, baseline.unsteady)
        new = not_among(found, baseline.names, added_or_deleted)
        doubt = baseline.doubt or ("" if new or has_backup else _why_it_may_hide_more(verdict))
        if not doubt:
            verdict.new, verdict.old = new, [finding for finding in found if finding not in new]
            if not new:
                verdict.result = KNOWN
        elif not (new and baseline.names):
            verdict.doubt = doubt
            verdict.is_repeat = not not_among(found, history.doubted, [])
            history.doubted = list(map(name_of, found))

    def _baseline(self, verdict: Verdict, history: History) -> Baseline:
        """Return the baseline from `history` if its content is known, or else measure it."""
        check, work = verdict.check, self._work
        # What the check has already passed can stay, if someone else's edit now stands in the way.
        passed = history.settled_until
        self._aim_at({change: work.journal.without(change, passed) for change in self._changes})
        paths = None if check.scope(work.paths) is None else check.selected(work.paths)
        replaced = {change.path: left for change, left in self._without.items() if left is not None}
        if len(replaced) < len(self._without):
            if self._passes_as_the_agent_left_it(check, paths):
                return Baseline(list(map(name_of, verdict.new)))
            return Baseline([], doubt=_OVERLAPPING)
        content = work.digest_with(check, replaced)
        if content in history.passed:
            return Baseline([])
        key = state.key(content, repr(paths), repr(environment.last_install(check)))
        if key in history.baselines:
            return Baseline(*history.baselines[key])
        try:
            baseline = self._measure(verdict, paths)
        except TimedOut:
            baseline = Baseline([], doubt="the run on a copy without the changes timed out")
        except (OSError, CannotRun) as error:
            baseline = Baseline([], doubt=f"it cannot run on a copy without the changes: {error}")
        # A build or a fixer has changed the copy, and a copy that was cut short is of no use.
        if check.alone or self._copy is None:
            self.close()
        # Do not cache an unproven baseline: with other changes, the proof may succeed.
        if not (baseline.doubt and baseline.names):
            history.baselines = {**history.baselines, key: baseline}
        return baseline

    def _aim_at(self, without: dict[Change, Version | bytes | None]) -> None:
        """Say what each changed file holds in the copy, and drop a copy that has other texts."""
        if without != self._without:
            self.close()
            self._without = without

    def _passes_as_the_agent_left_it(self, check: Check, paths: list[str] | None) -> bool:
        """Where the agent's changes cannot be taken out, take out the later ones of others."""
        versions = self._without.items()
        self._aim_at({item: item.after if left is None else item.now for item, left in versions})
        try:
            files = None if paths is None else check.files(paths, self._made_copy().path)
            return files != [] and not self._execution(check).of_check(files, [])
        except (OSError, CannotRun):
            return False
        finally:
            self.close()

    def _measure(self, verdict: Verdict, paths: list[str] | None) -> Baseline:
        check, copy = verdict.check, self._made_copy()
        files = None if paths is None else check.files(paths, copy.path)
        if files == [] and not any(failure.trouble for failure in verdict.failures):
            return Baseline([])
        # If all its files are new, check the whole project, to see whether the tool worked before.
        files = files or None
        execution = self._execution(check)
        built = [*copy.recent, *map(copy.path, copy.recent)]
        with Watch([change.file for change in self._without], built) as watch:
            before = execution.of_check(files, [])
        if any(_NO_DOCKER in failure.text for failure in before):
            raise CannotRun("it needs Docker")
        found = _findings(before)
        unsteady = self._unsteady(check, files, found, verdict.new)
        found = _steadied(found, unsteady)
        troubles = [failure.trouble.kind for failure in before if failure.trouble]
        first_trouble = troubles[0] if troubles else ""
        baseline = Baseline(list(map(name_of, found)), first_trouble, unsteady=unsteady)
        if len(troubles) == len(before):
            return baseline
        asked_for_packages = any(re.search(_DEPENDENCIES, change.path) for change in self._without)
        if asked_for_packages and environment.last_install(check) > self._since:
            doubt = "dependencies changed, and the old ones are no longer installed"
            return baseline._replace(doubt=doubt)
        uses_a_server = re.search(_USES_A_SERVER, f"{check.shown} {verdict.text}")
        if watch.opened == set() and copy.is_whole and not uses_a_server:
            return baseline
        if _keys(found) & _keys(_steadied(verdict.new, unsteady)):
            after = self._with_spoiled_files(check, files, watch.opened or set())
            if after is not None and _differ(found, _steadied(after, unsteady), watch):
                return baseline
        return baseline._replace(doubt=_UNPROVEN)

    def _unsteady(
        self, check: Check, files: list[str] | None, before: list[Finding], now: list[Finding]
    ) -> list[str]:
        """Run the copy again if a test failed there at the same line, but for another reason."""
        suspects = _differing_lines(now, before)
        if not suspects:
            return []
        again = _findings(self._execution(check).of_check(files, []))
        return sorted(suspects & _differing_lines(again, before))

    def _made_copy(self) -> TreeCopy:
        """Return the worktree without the agent's changes. Raises OSError."""
        if self._copy is None:
            scratch = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="hookgen-"))
            copy = TreeCopy(self._work.journal, scratch, self._processes.deadline, self._since)
            # The deepest first, in case the agent made a folder where a file was.
            for change in reversed(self._without):
                self._take_back(change, copy)
            self._copy = copy
        return self._copy

    def _take_back(self, change: Change, copy: TreeCopy) -> None:
        left = self._without[change]
        version = left if isinstance(left, Version) else change.now
        content = left if isinstance(left, bytes) else self._work.journal.read(version, change.path)
        if content is None and version.exists:
            raise OSError(f"there is no earlier copy of {change.path}")
        mode = stat.S_IFLNK if version.mode == "link" else int(version.mode or "0", 8)
        copy.put(change.file, content, mode)

    def _execution(self, check: Check) -> Execution:
        execution = Execution(check, self._processes, self._made_copy())
        # Docker Compose would recreate the user's containers, with the copy mounted in them.
        execution.env["DOCKER_HOST"] = f"unix://{_NO_DOCKER}"
        return execution

    def _with_spoiled_files(
        self, check: Check, files: list[str] | None, opened: set[str]
    ) -> list[Finding] | None:
        """Spoil the changed files in the copy, and return what the check finds. None if no file.

        Spoil those whose real file was `opened`, or else the code that the tests may import.
        """
        copy = self._made_copy()
        changes = [change for change in self._without if os.path.isfile(copy.path(change.file))]
        changes = [change for change in changes if change.file in opened] or changes
        code = [change for change in changes if re.search(SOURCE, change.path)] or changes
        spoiled = [change for change in code if not is_test(change.path)] or code
        if not spoiled:
            return None
        try:
            for change in spoiled:
                copy.put(change.file, _SPOILED, 0o755)
            return _findings(self._execution(check).of_check(files, []))
        finally:
            for change in spoiled:
                self._take_back(change, copy)


def _differ(before: list[Finding], spoiled: list[Finding], watch: Watch) -> bool:
    """Whether spoiling files changed the result, which shows that the check reads the copy."""
    # If tests failed, their results must change. A linter in the same command always objects.
    if _keys(before, TEST):
        return _keys(before, TEST) != _keys(spoiled, TEST)
    if watch.opened or _keys(before, LINE):
        return bool(_keys(before) - _keys(spoiled))
    return _keys(before) != _keys(spoiled)


def _findings(failures: list[Failure]) -> list[Finding]:
    return [finding for failure in failures for finding in failure.findings]


def _reason_lines(test: Finding) -> dict[str, str]:
    """Return the parts of a finding's key, each under a name for this test and this position."""
    name = state.key(test.file, test.message, test.code)
    return {f"{name} {index}": line for index, line in enumerate(test.key.split("\t"))}


def _differing_lines(found: list[Finding], earlier: list[Finding]) -> set[str]:
    """Name the lines of reasons that differ, in tests that failed at the same place both times."""
    keys = _keys(earlier)
    old = {name: line for test in earlier for name, line in _reason_lines(test).items()}
    differing: set[str] = set()
    for test in found:
        if test.rule == TEST and test.key not in keys:
            lines = _reason_lines(test)
            differing.update(name for name in lines if name in old and lines[name] != old[name])
    return differing


def _steadied(found: list[Finding], unsteady: Sequence[str]) -> list[Finding]:
    """Take the `unsteady` lines out of the keys of `found`, and return it."""
    for finding in found if unsteady else ():
        lines = _reason_lines(finding).items()
        finding.key = "\t".join("" if name in unsteady else line for name, line in lines)
    return found


def _keys(found: list[Finding], rule: str = "") -> set[str]:
    return {finding.key for finding in found if rule in ("", finding.rule)}


def _why_it_may_hide_more(verdict: Verdict) -> str:
    """Return why the same output with and without the changes does not show that none is new."""
    for failure in verdict.failures:
        if failure.stopped_early:
            return "it stops at an older failure, and what comes after that did not run"
        if not failure.is_parsed and not _names_a_file(failure, verdict.check.folder):
            return "its output names no test or file to compare with the run without the changes"
    return ""


def _names_a_file(failure: Failure, folder: str) -> bool:
    """Settings files do not count: a tool that names only those has not read the code."""
    files = [found.file for found in failure.findings if not found.file.endswith(_SETTINGS_ENDINGS)]
    return any(os.path.isfile(os.path.join(folder, file)) for file in files)
