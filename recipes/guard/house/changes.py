"""Applies house rules to what a command or an MCP call wrote, which is known only afterwards.

A file tool's edit was judged before it ran. If it meets a rule, the user has already agreed to it.
"""

from __future__ import annotations

from recipes._journal import Journal
from recipes._paths import agreed
from recipes._runtime import Decision, Event, Options, limit, state
from recipes._runtime.git import history
from recipes._runtime.text import listed
from recipes.guard import house
from recipes.guard.house import HouseRule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._journal.change import Change
    from recipes._journal.records import Version

MAX_SEND_BACKS = 3
MAX_SECONDS = 20
# What a formatter adds to a line, or takes from it.
_LAYOUT = dict.fromkeys(map(ord, " \t'\"`;,()"))


def after_call(event: Event, options: Options) -> Decision:
    """Tell Claude and the user which files under a `paths` rule the call has changed."""
    journal, answer = event.shared(Journal), Decision()
    changes = [change for change in journal.call_changes() if not agreed.covers(event, change.file)]
    for rule in _rules(journal, options):
        covered = list(_covered(rule, changes, journal, options).values())
        if rule.content or not covered:
            continue
        if rule.decision == "warn":
            answer = answer.merged(house.new_warnings([rule.answer()], event))
        elif state.first_time(event.session, f"{event.turn} {rule.title} {covered}"):
            context = (
                f"This call changed {listed(covered)}, which a rule of this project covers. If "
                f"that is not how the rule wants them changed, put them back. {rule.signature}"
            )
            message = f"hookgen: a command changed {listed(covered)}, which a house rule covers."
            told = Decision(context=context, message=f"{message} {rule.signature}", rule=rule.id)
            answer = answer.merged(told)
    return answer


def at_stop(event: Event, options: Options) -> Decision:
    """Send Claude back for the lines that the turn's commands added against a `content` rule."""
    journal, answer = event.shared(Journal), Decision()
    rules = [rule for rule in _rules(journal, options) if rule.content and rule.decision != "warn"]
    if not (journal.turn and rules):
        return answer
    changes = journal.turn.changes
    try:
        with limit.seconds(MAX_SECONDS):
            for rule in rules:
                names = _covered(rule, changes, journal, options)
                if where := listed(_ContentCheck(rule, journal).broken_at(changes, names)):
                    answer = answer.merged(_send_back(rule, where, journal.turn.began, event))
    except limit.TooSlow:
        text = "hookgen: the house rules ran out of time, so this turn's changes are not checked."
        answer = answer.merged(Decision(message=text))
    if answer.verdict:
        journal.send_back()
    return answer.merged(Decision(message=house.notice(rules, event)))


def _rules(journal: Journal, options: Options) -> list[HouseRule]:
    """Leave out the rules about a tool or a command: the journal does not say which wrote what."""
    rules = [rule for rule in house.in_force(options) if not (rule.tool or rule.command)]
    branch = history.branch(journal.top)
    return [rule for rule in rules if (rule.paths or rule.content) and rule.holds_on(branch)]


def _covered(
    rule: HouseRule, changes: list[Change], journal: Journal, options: Options
) -> dict[Change, str]:
    """Return the changes that a rule covers, each with its path from the project's top."""
    found = {}
    for change in changes:
        name = "".join(journal.in_project([change.path]))
        if rule.covers(name) and {"rule": rule.name, "path": name} not in options["allow"]:
            found[change] = name
    return found


class _ContentCheck:
    def __init__(self, rule: HouseRule, journal: Journal) -> None:
        self._rule = rule
        self._journal = journal

    def broken_at(self, changes: list[Change], names: dict[Change, str]) -> list[str]:
        """Return `name:line` for each matching line that a command added to a file in `names`."""
        suspects = list(filter(self._is_suspect, names))
        if not suspects:
            return []
        from recipes._runtime.git import merging

        merged = merging.among([change.file for change in suspects])
        # A line that left one file for another, as in a rename, is not new.
        removed = []
        for change in changes:
            if change in suspects or not change.now.exists:
                removed += self._gained(change.path, change.after, change.before)
        found = []
        for change in suspects:
            if change.file not in merged:
                new = [line for line in self._new_lines(change) if not _is_among(line, removed)]
                numbered = enumerate(house.text_of(change.file).splitlines(), 1)
                found += [f"{names[change]}:{number}" for number, line in numbered if line in new]
        return found

    def _is_suspect(self, change: Change) -> bool:
        if change.ignored or change.unfinished or change.now.mode == "link":
            return False
        return bool(self._rule.matching(house.text_of(change.file).splitlines()))

    def _new_lines(self, change: Change) -> list[str]:
        """Return the matching lines of the agent's net change that began in a command."""
        by_commands = []
        for call in change.calls:
            for step in call.steps:
                if step.path == change.path and not (call.is_edit or step.moved):
                    lost = self._gained(step.path, step.after, step.before)
                    gained = self._gained(step.path, step.before, step.after)
                    by_commands += [line for line in gained if not _is_among(line, lost)]
        net = [line for part in change.parts for line in self._gained(change.path, *part)]
        return [line for line in net if _is_among(line, by_commands)]

    def _gained(self, path: str, before: Version, after: Version) -> list[str]:
        """Return the matching lines that `after` adds, or [] if the store lacks a version."""
        old = self._journal.read(before, path) if before.exists else b""
        new = self._journal.read(after, path) if after.exists else b""
        if old is None or new is None:
            return []
        return self._rule.matching(house.added_lines(house.decoded(old), house.decoded(new)))


def _is_among(line: str, others: list[str]) -> bool:
    """Compare lines as a formatter may have left them: restyled, wrapped or joined."""
    plain = line.translate(_LAYOUT)
    plain_others = (other.translate(_LAYOUT) for other in others)
    return any(plain in other or other in plain for other in plain_others)


def _send_back(rule: HouseRule, where: str, turn_began: float, event: Event) -> Decision:
    """Block the stop. After these same lines or MAX_SEND_BACKS blocks, tell the user instead."""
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
    # `is_new` still holds here if the count could not be saved. Blocking could then never end.
    is_due = (is_new or event.sent_back) and state.first_time(event.session, f"{topic} {text}")
    return Decision(message=text if is_due else "", rule=rule.id, details={"gave_up": True})
