"""At a stop, applies `content` rules to what the conversation's commands and MCP calls wrote.

A file tool's lines were judged before it ran, so any that match were agreed to.
"""

from __future__ import annotations

from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._journal.records import Version
from recipes._runtime import Decision, Event, limit, state
from recipes._runtime.git import history, merging
from recipes._runtime.text import listed
from recipes.guard.house import lines
from recipes.guard.house.rule import HouseRule
from recipes.guard.house.search import Search

MAX_SEND_BACKS = 3
MAX_SECONDS = 20
# What a formatter adds to a line, or takes from it.
_LAYOUT = dict.fromkeys(map(ord, " \t'\"`;,()"))


def judge(rules: list[HouseRule], event: Event) -> Decision:
    journal, search, answer = event.shared(Journal), Search(event), Decision()
    if not journal.turn:
        return answer
    try:
        with limit.seconds(MAX_SECONDS):
            for rule in rules:
                if not rule.holds_on(history.branch(journal.top)):
                    continue
                if places := _RuleCheck(rule, journal, search).broken_at(journal.turn.changes):
                    answer = answer.merged(_answer(rule, listed(places), journal.turn.began, event))
    except limit.TooSlow:
        text = "hookgen: the house rules ran out of time, so this turn's changes are not checked."
        answer = answer.merged(Decision(message=text))
    if answer.verdict:
        journal.send_back()
    return answer.merged(Decision(message=search.notice()))


class _RuleCheck:
    def __init__(self, rule: HouseRule, journal: Journal, search: Search) -> None:
        self._rule = rule
        self._journal = journal
        self._search = search

    def broken_at(self, changes: list[Change]) -> list[str]:
        """Return `path:line` for each matching line that a command added and left."""
        suspects = [change for change in changes if self._is_suspect(change)]
        if not suspects:
            return []
        merged = merging.among([change.file for change in suspects])
        moved = self._journal.only_moved(suspects)
        # A line that left one file for another, as in a rename, is not new.
        removed = []
        for change in changes:
            if change in suspects or not change.now.exists:
                removed += self._gained(change.path, change.after, change.before)
        found = []
        for change in suspects:
            if change.file in merged or change.path in moved:
                continue
            new = self._new_lines(change, removed)
            for number, line in enumerate(lines.text_of(change.file).splitlines(), 1):
                if line in new:
                    found.append(f"{self._name(change)}:{number}")
        return found

    def _is_suspect(self, change: Change) -> bool:
        name = self._name(change)
        if change.ignored or change.unfinished or change.now.mode == "link":
            return False
        if not self._rule.covers(name) or self._rule.is_allowed(name):
            return False
        return bool(self._matching(lines.text_of(change.file).splitlines()))

    def _new_lines(self, change: Change, removed: list[str]) -> list[str]:
        """Return the matching lines of the agent's net change that began in a command."""
        by_commands = []
        for call in change.calls:
            for step in call.steps:
                if step.path == change.path and not call.is_edit:
                    lost = self._gained(step.path, step.after, step.before)
                    gained = self._gained(step.path, step.before, step.after)
                    by_commands += [line for line in gained if not _is_among(line, lost)]
        net = [line for part in change.parts for line in self._gained(change.path, *part)]
        return [
            line for line in net if _is_among(line, by_commands) and not _is_among(line, removed)
        ]

    def _gained(self, path: str, before: Version, after: Version) -> list[str]:
        """Return the matching lines that `after` has more of. None if a version has no copy."""
        texts = []
        for version in (before, after):
            content = self._journal.read(version, path) if version.exists else b""
            if content is None:
                return []
            texts.append(lines.decoded(content))
        return self._matching(lines.added(*texts))

    def _matching(self, candidates: list[str]) -> list[str]:
        return self._search.matching(self._rule, "content", candidates)

    def _name(self, change: Change) -> str:
        return "".join(self._journal.in_project([change.path]))


def _is_among(line: str, others: list[str]) -> bool:
    """Compare lines as a formatter may have left them: restyled, wrapped or joined."""
    plain = line.translate(_LAYOUT)
    for other in others:
        if plain in other.translate(_LAYOUT) or other.translate(_LAYOUT) in plain:
            return True
    return False


def _answer(rule: HouseRule, where: str, turn_began: float, event: Event) -> Decision:
    topic = f"{turn_began} {rule.title}"
    count_file = state.path(event.session, f"house-{state.key(topic)}")
    count = state.read(count_file) or 0
    # The same lines send Claude back once, also where several installations run this guard.
    is_new = count < MAX_SEND_BACKS and state.first_time(event.session, f"{topic} {where}")
    if is_new and state.write(count_file, count + 1):
        reason = (
            f"This turn added lines that a rule of this project stops, as they match "
            f"{rule.content}: {where}. {rule.reason} Change them. If the user asked for them, "
            f"leave them and say so. (hookgen guard: {rule.id})"
        )
        return Decision("block", reason, rule=rule.id)
    text = f"hookgen: a house rule is still broken at {where}. {rule.reason}"
    is_due = (is_new or event.sent_back) and state.first_time(event.session, f"{topic} {text}")
    return Decision(message=text if is_due else "", rule=rule.id, details={"gave_up": True})
