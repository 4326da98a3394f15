"""A conversation's current turn: one prompt, and all that the agent does until it stops."""

from __future__ import annotations

import time

from recipes._runtime import Event, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._journal.change import Change

WORKING = "working"
SENT_BACK = "sent back"
# The agent has stopped, and its subagents still work.
WAITING = "waiting"
OVER = "over"


class Turn:
    """began: the time, which also tells one turn from another.

    id: the agent's name for the turn.
    requested: when the user last wrote. A background task's wake-up is no request.
    prompt: the start of the prompt, redacted, as a label for checkpoints.
    """

    def __init__(
        self, event: Event, id: str, began: float, requested: float, prompt: str, phase: str
    ) -> None:
        self._event = event
        self.id = id
        self.began = began
        self.requested = requested
        self.prompt = prompt
        self.phase = phase

    @classmethod
    def read(cls, event: Event) -> Turn | None:
        fields = state.read(_file(event))
        return cls(event, **fields) if isinstance(fields, dict) else None

    @classmethod
    def begin(cls, event: Event, last: Turn | None) -> Turn:
        now = time.time()
        requested = last.requested if last and event.is_wake_up else now
        turn = cls(event, event.turn, now, requested, label(event, event.prompt), WORKING)
        turn.enter(WORKING)
        return turn

    @property
    def changes(self) -> list[Change]:
        """The net changes of this turn's calls, by path. At SubagentStop, of that subagent's."""
        from recipes._journal import Journal

        return self._event.shared(Journal).changes_since(self.began)

    def is_continued_by(self, prompt: Event) -> bool:
        """A prompt typed while the agent works keeps the turn's id. One after Esc does not."""
        is_same = bool(prompt.turn) and prompt.turn == self.id
        return self.phase != OVER and (is_same or prompt.is_wake_up)

    def enter(self, phase: str) -> None:
        self.phase = phase
        fields = {name: value for name, value in vars(self).items() if name != "_event"}
        state.write(_file(self._event), fields)


def label(event: Event, text: str) -> str:
    """Return the start of a prompt or a command, without credentials, for `undo` to show."""
    if not text or not event.is_on("checkpoint"):
        return ""
    from recipes._credentials import redaction

    return redaction.text(text, event.config.get("secrets", {}).get("patterns"), 200)


def _file(event: Event) -> str:
    return state.path(event.session, "current-turn")
