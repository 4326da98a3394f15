"""What a check has found in a repository, across turns, conversations and worktrees.

Each run leaves a record: `time`, `tree`, the state of that tree (`head`, and a checksum for each of
the check's uncommitted `files`), its `result`, and what it `found`.
"""

from __future__ import annotations

import os
from collections import Counter

from recipes._checks.check import Check
from recipes._checks.findings import Finding
from recipes._checks.verdict import NOT_RUN, PASSES
from recipes._runtime import Json, state, worktree
from recipes._turn import listing

KEPT_RECORDS = 30
KEPT_ENTRIES = 50_000
_FIELDS = {"time", "tree", "head", "files", "result", "found"}


def name(finding: Finding) -> str:
    """How a finding is stored: without the tool's words, which may quote a secret."""
    return f"{state.key(finding.key.replace(finding.file, ''))} {finding.file}"


class Memory:
    """A check's records, seen from work that began at `since` on the marked listing `start`.

    known: the findings that are older than the work, counted by name. They come from the earlier
    run whose tree was most like `start`, so a failure does not outlive a revert or follow a switch
    of branch. had_passed: that run passed. seen: what was known, or found since.
    """

    def __init__(self, check: Check, recipe: str, since: float, start: Json) -> None:
        self._check = check
        self._top = worktree.top(check.project) or check.project
        repository = worktree.common_dir(self._top)
        key = state.key(repository, listing.prefix(self._top, check.folder), recipe, check.name)
        self._file = os.path.join(state.root(), "checks", key)
        records, began_on = self._records(), self._state(start)
        earlier = [one for one in reversed(records) if one["time"] < since]
        baseline = min(earlier, key=lambda one: self._distance(one, began_on), default={})
        self.had_passed = baseline.get("result") in PASSES
        self.known = Counter[str](baseline.get("found", {}))
        # To mend a tool that could not run is not to get past a failure.
        self.seen = Counter[str]() if baseline.get("result") == NOT_RUN else self.known.copy()
        self._matched: Counter[str] = Counter()
        for record in records:
            if record["time"] >= since and record["tree"] == self._top:
                found = Counter[str](record["found"])
                if record["result"] != NOT_RUN:
                    self.seen |= found
                # Beside a new failure, such as a syntax error, an old one may only be hidden.
                if not found - self.known:
                    self.known = found

    def is_old(self, finding: Finding, files: list[str]) -> bool:
        """Whether it is known in one of the `files`. Each known finding accounts for one only."""
        what = name(finding).partition(" ")[0]
        for known in (f"{what} {file}" for file in files):
            if self._matched[known] < self.known[known]:
                self._matched[known] += 1
                return True
        return False

    def unchecked(self, files: list[str] | None) -> Counter[str]:
        """The known findings that a run on `files`, or on the whole project, says nothing of."""
        checked = set(files or ())
        kept = Counter({key: n for key, n in self.known.items() if _file(key) not in checked})
        # Lines that name no file, such as an exit status, go with the last that does.
        return kept if files is not None and any(map(_file, kept)) else Counter()

    def add(self, time: float, tree: Json, found: Counter[str], result: str) -> bool:
        """Record a run on the marked listing `tree`. False if it cannot be stored."""
        record = {"tree": self._top, **self._state(tree), "result": result, "found": dict(found)}
        records = self._records()
        if records and records[-1] == {**record, "time": records[-1]["time"]}:
            return True
        records.append({**record, "time": time})
        # Every revert and every new worktree starts from the last run on a clean tree.
        clean = next((one for one in reversed(records) if not one["files"]), None)
        while records[KEPT_RECORDS:] or (records[3:] and _entries(records) > KEPT_ENTRIES):
            del records[1 if records[0] is clean else 0]
        return state.write(self._file, records)

    def _records(self) -> list[Json]:
        found = state.read(self._file)
        records = found if isinstance(found, list) else []
        return [one for one in records if isinstance(one, dict) and one.keys() >= _FIELDS]

    def _state(self, tree: Json) -> Json:
        start, files = listing.prefix(self._top, self._check.project), {}
        for path, (status, checksum) in tree.get("files", {}).items():
            if path.startswith(start) and self._check.covers(path[len(start) :]):
                files[path] = checksum or status
        return {"head": tree.get("head"), "files": files}

    def _distance(self, record: Json, start: Json) -> tuple[bool, int, bool]:
        is_elsewhere = record["tree"] != self._top
        if record["head"] != start["head"]:
            return True, 0, is_elsewhere
        differing = {path for path, _ in record["files"].items() ^ start["files"].items()}
        return False, len(differing), is_elsewhere


def _file(stored: str) -> str:
    return stored.partition(" ")[2]


def _entries(records: list[Json]) -> int:
    return sum(len(one["found"]) + len(one["files"]) for one in records)
