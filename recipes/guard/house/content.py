"""Looks for a rule's `content` in the lines that a change adds."""

from __future__ import annotations

import os
import time

from recipes._runtime import Event, limit, state
from recipes._runtime.facts import File
from recipes.guard.house.rule import Rule

RULE_SECONDS = 1.0
# Past this, each further search gets a moment only, so that the guard still answers in time.
_EVENT_SECONDS = 8.0
_MOMENT = 0.05


class Search:
    """The searches of one event. An invalid or slow expression matches nothing, and is named."""

    def __init__(self, event: Event) -> None:
        self._session = event.session
        self._end = time.monotonic() + _EVENT_SECONDS
        # Why a rule was not applied, by the name of its setting.
        self.faults: dict[str, str] = {}

    def matching(self, rule: Rule, lines: list[str]) -> list[str]:
        setting = f"{rule.title}.content"
        if setting in self.faults:
            return []
        import re

        try:
            with limit.seconds(min(RULE_SECONDS, max(self._end - time.monotonic(), _MOMENT))):
                return list(filter(re.compile(rule.content).search, lines))
        except limit.TooSlow:
            self.faults[setting] = "took too long"
        except (re.error, OverflowError, RecursionError) as error:
            self.faults[setting] = f"is not a regular expression ({error})"
        return []

    def news(self) -> str:
        """What the user has not yet heard in this conversation."""
        texts = (
            f"hookgen: {setting} {fault}, so the rule was not applied. Run: hookgen doctor"
            for setting, fault in self.faults.items()
        )
        # `explain` has no conversation.
        return "\n".join(
            t for t in texts if not self._session or state.first_time(self._session, t)
        )


def added_by(file: File) -> list[str]:
    """The whole lines that a file tool is about to add."""
    old = text_of(file.path)
    # An edit with no old text goes into a notebook's cell, not into the file's text.
    new = file.after(old) if all(edit[0] for edit in file.edits) else None
    return added_in_pieces(file) if new is None else added(old, new)


def added_in_pieces(file: File) -> list[str]:
    """What a call adds, as far as the call alone shows it."""
    pieces = [(old, new) for old, new, _ in file.edits] or [("", file.content or "")]
    return [line for old, new in pieces for line in added(old, new)]


def added(old: str, new: str) -> list[str]:
    from recipes._turn import texts

    return texts.added(old, new.removeprefix("\ufeff"))


def text_of(path: str) -> str:
    """Empty for a file that is missing, binary or too large."""
    from recipes._turn import marks, texts

    return texts.decoded(marks.content(os.path.realpath(path))) or ""
