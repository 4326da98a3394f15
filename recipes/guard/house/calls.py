"""Applies a house rule to a tool call, before the call runs."""

from __future__ import annotations

import os
from collections.abc import Iterator

from recipes._runtime import File, patterns, text, worktree
from recipes._runtime.git import history, known
from recipes._shell.arguments import UNKNOWN
from recipes.guard import house, policy
from recipes.guard.effects.plan import UNSET, Process
from recipes.guard.house import commands
from recipes.guard.policy.places import Places, targets
from recipes.guard.policy.rules import Objection

_BRANCH_FIELDS = ("branch", "branch_name", "branchName", "name")


class CallCheck:
    """Applies one rule to one call. With `branch`, it acts as if that were checked out."""

    def __init__(self, rule: house.HouseRule, places: Places, branch: str = "") -> None:
        self._rule = rule
        self._places = places
        self._event = places.event
        self._branch = branch

    def objections(self) -> list[Objection]:
        rule = self._rule
        is_other_tool = rule.tool and not patterns.matches(rule.tool.split("|"), self._event.tool)
        calls = list(filter(self._is_the_command, self._places.plan.calls)) if rule.command else []
        if rule.is_empty or is_other_tool or (rule.command and not calls):
            return []
        if rule.new_branch:
            return list(self._new_branches())
        if rule.content:
            return list(self._added_content())
        if rule.paths or rule.reads:
            return [*self._changes(), *self._reads()]
        if not calls:
            return [self._objection()] if self._holds_at(self._places.project) else []
        if rule.branch:
            calls = [call for call in calls if any(map(rule.holds_on, commands.branches(call)))]
        return [self._objection(call=call) for call in calls]

    def _is_the_command(self, call: Process) -> bool:
        rule, event = self._rule, self._event
        # The guard follows `bun -e` as node, and `shutil.copy` as cp. Neither program runs.
        if call.started_by and event.shell == "bash" and call.program not in event.command:
            return False
        if not commands.fits(rule.command, call):
            return False
        return not rule.expressions or rule.selects(*commands.texts(call))

    def _new_branches(self) -> Iterator[Objection]:
        project, action = self._places.project, self._event.action.lower()
        named: list[tuple[str, Process | None]] = []
        if "create" in action and "branch" in action:
            named += [(str(self._event.arguments.get(key, "")), None) for key in _BRANCH_FIELDS]
        for call in self._places.plan.calls:
            named += [(name, call) for name in commands.branches_named(call)]
        for name, maker in named:
            is_known = name and UNSET not in name and not name.startswith(UNKNOWN)
            is_met = is_known and self._holds_at(project) and self._rule.selects([name], [])
            if is_met and not known.has_branch(project, name):
                yield self._objection(f", as it makes a branch named {name}", call=maker)

    def _added_content(self) -> Iterator[Objection]:
        rule = self._rule
        for file in self._event.written:
            path = os.path.realpath(file.path)
            relative = self._relative(path)
            if rule.covers(relative) and self._holds_at(path) and rule.matching(_added_by(file)):
                detail = f", as it adds a line to {relative} that matches {rule.content}"
                yield self._objection(detail, path)

    def _changes(self) -> Iterator[Objection]:
        for effect in self._places.plan.effects:
            if not self._rule.paths or effect.kind not in ("write", "delete", "move"):
                continue
            for path in targets(effect):
                names = policy.changed_names(effect, path, self._relative(path), self._places)
                if any(map(self._rule.covers, names)) and self._holds_at(path, effect.call):
                    yield self._objection(path=path, call=effect.call)

    def _reads(self) -> Iterator[Objection]:
        if not self._rule.reads:
            return
        from recipes.guard.house import reads

        # Only a pattern that starts at the home folder reaches outside the project.
        at_home = [pattern for pattern in self._rule.reads if pattern.lstrip("!").startswith("~/")]
        for path in reads.of_call(self._places):
            if relative := self._relative(path):
                name = relative + "/" if os.path.isdir(path) else relative
                is_met = patterns.matches(self._rule.reads, name)
            else:
                from_home = path.replace(self._places.home, "~", 1).replace(os.sep, "/")
                is_met = patterns.matches(at_home, from_home)
            if is_met and self._holds_at(path):
                yield self._objection(f", as it reads {self._places.relative(path) or path}", path)

    def _objection(
        self, detail: str = "", path: str = "", call: Process | None = None
    ) -> Objection:
        return Objection(self._rule.answer(detail), self._rule.name, path, call)

    def _holds_at(self, path: str, call: Process | None = None) -> bool:
        """Whether `path`'s worktree is on the rule's branch, after any switch before `call`."""
        tree = worktree.top(path)
        if call and call.branch and worktree.top(os.path.realpath(call.cwd)) == tree:
            return self._rule.holds_on(call.branch)
        return self._rule.holds_on(self._branch or (tree and history.branch(tree)))

    def _relative(self, path: str) -> str:
        """Return a path as patterns see it. One in another worktree counts as this worktree's."""
        tree = worktree.top(self._places.project)
        is_elsewhere = tree and worktree.top(path) not in ("", tree)
        return self._places.relative((is_elsewhere and worktree.same_in(tree, path)) or path)


def _added_by(file: File) -> list[str]:
    """Return the whole lines that a file tool is about to add."""
    old = house.text_of(file.path)
    # An edit with no old text goes into a notebook's cell, not into the file's text.
    new = file.after(old) if all(edit[0] for edit in file.edits) else None
    if new is not None:
        return house.added_lines(old, text.decode(new.encode(errors="replace")))
    return [line for before, after, _ in file.edits for line in house.added_lines(before, after)]
