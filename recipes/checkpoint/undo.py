"""The steps of `undo`: choose a checkpoint, show what would change, ask, and restore."""

from __future__ import annotations

import json
import os
import sys

from recipes._runtime import BadInput, Json, Options
from recipes._runtime.text import counted, printable
from recipes._turn import listing
from recipes.checkpoint import links, report
from recipes.checkpoint.capture import TOO_LARGE, Capture, is_excluded
from recipes.checkpoint.commits import Commits
from recipes.checkpoint.compare import Comparison
from recipes.checkpoint.restore import Plan
from recipes.checkpoint.store import LEFT_OUT, Store


class Undo:
    """`command` is how the user starts it. Each public method returns the exit status."""

    def __init__(self, store: Store, options: Options, scratch: str, command: str) -> None:
        self._store, self._options, self._command = store, options, command
        self._commits = Commits(store, scratch)
        comparison = Comparison(store, self._commits)
        self._differences, self._entry = comparison.differences, comparison.entry
        capture = self._capture(copy=False)
        self._now, self._left_out = capture.state, capture.left_out

    def show_list(self, *, as_json: bool) -> int:
        checkpoints = filter(None, map(self._store.read, self._store.ids()))
        rows = [(one, len(self._differences(one, self._now))) for one in checkpoints]
        if as_json:
            print(json.dumps([report.as_json(*row) for row in rows], indent=2))
        else:
            _say(*report.table(rows), "", f"To go back to one: {self._command} --to ID [PATH...]")
        return 0

    def run(self, number: str | None, paths: list[str], *, dry_run: bool, ask: bool) -> int:
        turn, ended = self._last_turn_with_changes()
        see_list = f"To see the checkpoints: {self._command} --list"
        if number is None and turn is None:
            _say(f"No turn has changed a file. {see_list}")
            return 0
        chosen = str(turn["start"]) if turn and number is None else number or ""
        target = self._store.read(int(chosen)) if chosen.isdecimal() else None
        if target is None:
            raise BadInput(f"There is no checkpoint {printable(chosen)}. {see_list}")
        plan = self._plan(target, paths)
        about = f"checkpoint {chosen} ({report.when(target['time'])}, {report.moment(target)})"
        if not plan.changes:
            if not plan.refused:
                _say(f"No file{' that you named' * bool(paths)} differs from {about}.", see_list)
            return self._finish(plan, target, paths)
        later = set(self._differences(ended, self._now)) if target["kind"] != "undo" else set()
        _say(f"Back to {about},", f"in {printable(self._store.top)}:")
        _say(*report.summary(plan.changes, later))
        if count := len(later.intersection(change.path for change in plan.changes)):
            files = counted(count, "file")
            _say(f"Warning: {files} changed after the turn ended, and would go back too.")
        elif turn and turn["end"] is None and number is None:
            _say("That turn did not end, so your own edits since it began would go back too.")
        if dry_run:
            for change in sorted(plan.changes, key=lambda change: change.path):
                _say("", *report.diff(self._store.top, change))
        elif ask and not _confirmed():
            print("Nothing was changed. To go ahead unasked, add --yes.", file=sys.stderr)
            return 1
        else:
            self._restore(plan, turn)
        return self._finish(plan, target, paths)

    def _last_turn_with_changes(self) -> tuple[Json | None, Json]:
        """The turn, and the files at its end. One that never stopped ends now."""
        for turn in sorted(self._store.about["turns"], key=lambda turn: -turn["seen"]):
            start = self._store.read(turn["start"])
            end = self._store.read(turn["end"]) or self._now
            if start and (self._differences(start, end) or self._commits.missing):
                return turn, end
        return None, self._now

    def _plan(self, target: Json, paths: list[str]) -> Plan:
        folders = tuple(f"{path}/".removeprefix("./") for path in paths or ["."])
        wanted = {
            path: entry
            for path, entry in self._differences(target, self._now).items()
            if _is_selected(f"{path}/", folders) and not is_excluded(self._options, path)
        }
        # Copying these first, as an undo must, could fill the disk.
        too_large = [path for path in wanted if self._left_out.get(path, "").startswith(TOO_LARGE)]
        for path in too_large:
            del wanted[path]
        plan = Plan(self._store, self._commits, target, wanted)
        plan.refused.update(dict.fromkeys(too_large, "it is too large to copy. Move it away first"))
        known = [f"{path}/" for path in (*target["files"], *self._commits.files(target["heads"]))]
        for path, folder in zip(paths, folders):
            if LEFT_OUT in (self._entry(target, path), target["files"].get(folder)):
                plan.refused[path] = "the checkpoint left it out"
            elif not os.path.lexists(os.path.join(self._store.top, path)) and not any(
                one.startswith(folder) for one in known
            ):
                plan.refused[path] = "it is neither in the checkpoint nor on the disk"
        for repository in self._commits.missing & target["heads"].keys():
            plan.refused[repository or "./"] = "its committed files went with git's objects"
        return plan

    def _restore(self, plan: Plan, turn: Json | None) -> None:
        with self._store:
            capture = self._capture(copy=True)
            capture.files.update(plan.keep_present_files())
            number = capture.save({"kind": "undo", "prompt": "", "command": ""})
            links.keep(self._store, capture.heads)
            # An open turn ends here, or a second undo would go on to the turn before it.
            for one in self._store.about["turns"]:
                if one == turn and one["end"] is None:
                    one["end"] = number
        _say(f"To undo this undo: {self._command} --to {number}")
        _say(f"Put back {counted(len(plan.apply()), 'file')}.")

    def _finish(self, plan: Plan, target: Json, paths: list[str]) -> int:
        _say(*([] if paths else report.about_commits(self._store, target, self._now)))
        for path, reason in plan.refused.items():
            print(f"hookgen: {printable(path)} is left as it is: {reason}.", file=sys.stderr)
        return 1 if plan.refused else 0

    def _capture(self, *, copy: bool) -> Capture:
        top = self._store.top
        return Capture(self._store, listing.take(top, top), self._options, copy=copy)


def _is_selected(path: str, named: tuple[str, ...]) -> bool:
    """A file that has taken the place of a named path's folder must make way for it."""
    return path.startswith(named) or any(one.startswith(path) for one in named)


def _say(*lines: str) -> None:
    for line in lines:
        print(line, flush=True)


def _confirmed() -> bool:
    try:
        return input("Go ahead? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        print()
        return False
