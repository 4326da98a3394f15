"""Judges one tool call by the built-in rules and the house rules."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options
from recipes._runtime.terms import STRICTEST_FIRST
from recipes.guard import planning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.policy.places import Places
    from recipes.guard.policy.rules import Objection

_MAX_EXCEPTIONS = 100
# An exception to one of these would let Claude make further exceptions.
_NEVER_ALLOWED = frozenset(("hooks-off", "self-allow"))


class Judgement:
    """The guard's answer to one call.

    plan: what the call would do.
    answer: the strictest answer, with any messages for the user.
    warnings: what `warn` rules have to tell Claude. A refused call gets none.
    exceptions: the entries of `guard.allow` that would let the call pass. Empty if none would.
    paths: those that the call was stopped for.
    """

    def __init__(self, event: Event, options: Options) -> None:
        self.plan = planning.plan_of(event)
        self.answer = Decision()
        self.warnings: list[Decision] = []
        self.exceptions: list[dict[str, str]] = []
        self.paths: list[str] = []
        if self.plan.effects or options["rules"]:
            self._apply_rules(event, options)
        if event.config.unclear and self.answer.verdict != "deny":
            reason = (
                f"{event.config.unclear[0]}. One of the guard's rules may be lost, so hookgen "
                "asks about every call until that is fixed."
            )
            self.answer = self.answer.merged(Decision("ask", reason, rule="bad-config"))

    def _apply_rules(self, event: Event, options: Options) -> None:
        from recipes.guard import policy
        from recipes.guard.policy.places import Places

        places, notice = Places(self.plan, event, options), ""
        found: list[Objection] = []
        if findings := list(policy.findings(places)):
            from recipes.guard.policy.rules import objection

            found += filter(None, (objection(*finding, places) for finding in findings))
        if options["rules"]:
            from recipes.guard import house
            from recipes.guard.house.calls import CallCheck

            rules = house.in_force(options)
            found += [met for rule in rules for met in CallCheck(rule, places).objections()]
            notice = house.notice(rules, event)
        if options["allow"]:
            found = [met for met in found if met.exception(places) not in options["allow"]]
        self._decide(found, notice, places)

    def _decide(self, found: list[Objection], notice: str, places: Places) -> None:
        stops = [met for met in found if met.answer.verdict]
        remarks = [met.answer for met in found if not met.answer.verdict]
        # If nothing stops the call, the log names the first rule that has a message for the user.
        self.answer.rule = next((remark.rule for remark in remarks if remark.message), "")
        if stops:
            answers = [stop.answer for stop in stops]
            self.answer = min(answers, key=lambda answer: STRICTEST_FIRST.index(answer.verdict))
        messages = [*(remark.message for remark in remarks), notice]
        self.answer.message = "\n".join(dict.fromkeys(filter(None, messages)))
        if self.answer.verdict != "deny":
            by_text = {remark.context: remark for remark in remarks if remark.context}
            self.warnings = list(by_text.values())
        self.paths = [stop.path for stop in stops if stop.path]
        if len(stops) <= _MAX_EXCEPTIONS and _NEVER_ALLOWED.isdisjoint(stop.rule for stop in stops):
            for stop in stops:
                if (exception := stop.exception(places)) not in self.exceptions:
                    self.exceptions.append(exception)
