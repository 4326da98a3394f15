"""Runs a team's regular expressions, each under a time limit."""

from __future__ import annotations

import re
import time

from recipes._runtime import Event, limit, state
from recipes.guard.house.rule import HouseRule

RULE_SECONDS = 1.0
# Past this, each further search gets a moment only, so that the guard still answers in time.
_EVENT_SECONDS = 8.0
_MOMENT = 0.05


class Search:
    """The searches of one event. A rule with an invalid or slow expression does not apply.

    faults: why a rule was not applied, by the name of its setting.
    """

    def __init__(self, event: Event) -> None:
        self._session = event.session
        self._end = time.monotonic() + _EVENT_SECONDS
        self.faults: dict[str, str] = {}

    def matching(self, rule: HouseRule, key: str, texts: list[str]) -> list[str]:
        """Return the texts in which the rule's `content`, `matches` or `unless` is found."""
        setting = f"{rule.title}.{key}"
        if setting in self.faults:
            return []
        try:
            with limit.seconds(min(RULE_SECONDS, max(self._end - time.monotonic(), _MOMENT))):
                return list(filter(re.compile(rule.expressions[key]).search, texts))
        except limit.TooSlow:
            self.faults[setting] = "took too long"
        except (re.error, OverflowError, RecursionError) as error:
            self.faults[setting] = f"is not a regular expression ({error})"
        return []

    def selects(self, rule: HouseRule, texts: list[str], excuses: list[str]) -> bool:
        """Whether `matches` is found in one of the texts, and `unless` in none of either list."""
        if "matches" in rule.expressions and not self.matching(rule, "matches", texts):
            return False
        if "unless" in rule.expressions and self.matching(rule, "unless", texts + excuses):
            return False
        return f"{rule.title}.unless" not in self.faults

    def notice(self) -> str:
        """Return the faults that the user has not yet heard of in this conversation."""
        notices = []
        for setting, fault in self.faults.items():
            text = f"hookgen: {setting} {fault}, so the rule was not applied. Run: hookgen doctor"
            # `explain` has no conversation.
            if not self._session or state.first_time(self._session, text):
                notices.append(text)
        return "\n".join(notices)
