"""Counts how often the gate has sent Claude back. Whatever goes wrong, the count runs out."""

from __future__ import annotations

from recipes._runtime import Event, Options, state


class Retries:
    """The count for one occasion: a turn's stops, a subagent's, or a turn's commits."""

    def __init__(self, event: Event, occasion: str, options: Options) -> None:
        self.occasion = occasion
        self.limit: int = options["max_retries"]
        owner = state.key(event.name, event.subagent)
        self._file = state.path(event.session, f"gate-retries-{owner}")

    @property
    def used(self) -> int | None:
        """None when the count is lost."""
        found = state.read(self._file)
        used = found.get(self.occasion) if isinstance(found, dict) else None
        return used if isinstance(used, int) else None

    @property
    def any_left(self) -> bool:
        used = self.used
        return used is not None and used < self.limit

    def start(self) -> None:
        if self.used is None:
            state.write(self._file, {self.occasion: 0})

    def take(self) -> bool:
        """Use one up. False if none is left, or if that cannot be remembered."""
        return self.any_left and state.write(self._file, {self.occasion: (self.used or 0) + 1})
