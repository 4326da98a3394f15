"""What one check has shown in one conversation. It holds none of the check's output."""

from __future__ import annotations

from recipes._runtime import state

KEPT = 20


class History:
    """The class's values are the defaults of its fields."""

    # The `Work.mark` that the check last let through, and the contents that it has passed.
    settled = ""
    passed: list[str] = []
    # Its last failure: the occasion with the `Work.mark`, and the content.
    failed_at = ""
    failed_on = ""
    # What it found without the agent's changes, by content. See `Baseline`.
    baselines: dict[str, tuple[list[str], str, str]] = {}
    # The findings that the agent was sent back for although no baseline could be trusted.
    doubted: list[str] = []
    timeouts = 0

    def __init__(self, file: str) -> None:
        self._file = file
        stored = state.read(file)
        vars(self).update(stored if isinstance(stored, dict) else {})

    def add_pass(self, content: str) -> None:
        self.passed = [*self.passed[-KEPT:], content]
        self.failed_at, self.failed_on, self.doubted = "", "", []

    def save(self) -> None:
        self.baselines = dict(list(self.baselines.items())[-KEPT:])
        fields = {name: value for name, value in vars(self).items() if name != "_file"}
        state.write(self._file, fields)
