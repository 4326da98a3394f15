"""Puts a call's plan to the guard's rules and to the house rules. Nothing is remembered here."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options
from recipes._runtime.terms import STRICTEST_FIRST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes.guard.effects.plan import CallPlan
    from recipes.guard.policy.objection import Objection
    from recipes.guard.policy.places import Places

_MAX_EXCEPTIONS = 100


class Judgement:
    """What the guard makes of one call.

    answer: the strictest answer, with any messages for the user.
    warnings: what `warn` rules have to tell Claude. A refused call gets none.
    exceptions: the entries of `guard.allow` that would let the call pass. Empty if none would.
    paths: those that the call was stopped for.
    """

    def __init__(self) -> None:
        self.answer = Decision()
        self.warnings: list[Decision] = []
        self.exceptions: list[dict[str, str]] = []
        self.paths: list[str] = []


def judge(plan: CallPlan, event: Event, options: Options) -> Judgement:
    judgement = (
        _apply_rules(plan, event, options) if plan.effects or options["rules"] else Judgement()
    )
    if event.config.unclear and judgement.answer.verdict != "deny":
        reason = (
            f"{event.config['unclear'][0]}. One of the guard's rules may be lost, so hookgen asks "
            "about every call until that is fixed."
        )
        judgement.answer = judgement.answer.merged(Decision("ask", reason, rule="bad-config"))
    return judgement


def _apply_rules(plan: CallPlan, event: Event, options: Options) -> Judgement:
    from recipes.guard.policy import findings
    from recipes.guard.policy.places import Places

    places, judgement = Places(plan, event, options), Judgement()
    objections, faults = findings.objections(places), ""
    if options["rules"]:
        from recipes.guard.house import calls, rule
        from recipes.guard.house.search import Search

        search = Search(event)
        objections += calls.objections(rule.in_force(options), places, search)
        faults = search.notice()
    if options["allow"]:
        objections = [
            found for found in objections if found.exception(places) not in options["allow"]
        ]
    if stops := [found for found in objections if found.answer.verdict]:
        _stop(judgement, stops, places)
    answers = [found.answer for found in objections]
    messages = [*(answer.message for answer in answers), faults]
    judgement.answer.message = "\n".join(dict.fromkeys(filter(None, messages)))
    if not stops:
        judgement.answer.rule = next((answer.rule for answer in answers if answer.message), "")
    if judgement.answer.verdict != "deny":
        by_text = {
            answer.context: answer for answer in answers if answer.context and not answer.verdict
        }
        judgement.warnings = list(by_text.values())
    return judgement


def _stop(judgement: Judgement, stops: list[Objection], places: Places) -> None:
    strictest = min(stops, key=lambda stop: STRICTEST_FIRST.index(stop.answer.verdict))
    judgement.answer = strictest.answer
    judgement.paths = [stop.path for stop in stops if stop.path]
    if len(stops) <= _MAX_EXCEPTIONS and all(stop.can_be_allowed for stop in stops):
        for stop in stops:
            if (exception := stop.exception(places)) not in judgement.exceptions:
                judgement.exceptions.append(exception)
