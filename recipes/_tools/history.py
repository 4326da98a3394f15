"""What a file held before the agent changed it."""

from __future__ import annotations

from recipes._journal import Journal
from recipes._journal.change import Change
from recipes._runtime import Event
from recipes._runtime.git import known


def text_before(event: Event, change: Change) -> bytes | None:
    """Return the file's text before the change: empty for a new file, and None if unknown."""
    if not change.before.exists:
        return b""
    text = event.shared(Journal).read(change.before, change.path, change.calls[0].top)
    if text is None and not known.is_committed(change.file):
        # Where the start of an edit was not recorded, only git can tell a new file from an old one.
        return b""
    return text


def reaching_back(event: Event, change: Change) -> Change | None:
    """Return the conversation's whole change to the file, if it began before `change`."""
    for whole in event.shared(Journal).unaccepted():
        if whole.file == change.file and whole.before != change.before:
            return whole
    return None
