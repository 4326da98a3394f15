"""After a call, says which files under a `paths` rule it changed where the guard could not see."""

from __future__ import annotations

from recipes._journal import Journal
from recipes._paths import agreed
from recipes._runtime import Decision, Event, state
from recipes._runtime.git import history
from recipes._runtime.text import listed
from recipes.guard.house import reminders
from recipes.guard.house.rule import HouseRule


def report(rules: list[HouseRule], event: Event) -> Decision:
    journal = event.shared(Journal)
    answer = Decision()
    changes = [change for change in journal.call_changes() if not agreed.covers(event, change.file)]
    names = journal.in_project([change.path for change in changes])
    for rule in rules:
        covered = [name for name in names if rule.covers(name) and not rule.is_allowed(name)]
        if not covered or not rule.holds_on(history.branch(journal.top)):
            continue
        if rule.decision == "warn":
            answer = answer.merged(reminders.new_among([rule.answer()], event))
        elif state.first_time(event.session, f"{event.turn} {rule.title} {covered}"):
            answer = answer.merged(_notice(rule, listed(covered)))
    return answer


def _notice(rule: HouseRule, files: str) -> Decision:
    ending = f"{rule.reason} (hookgen guard: {rule.id})".lstrip()
    context = (
        f"This call changed {files}, which a rule of this project covers. If that is not how the "
        f"rule wants them changed, put them back. {ending}"
    )
    message = f"hookgen: a command changed {files}, which a house rule covers. {ending}"
    return Decision(context=context, message=message, rule=rule.id)
