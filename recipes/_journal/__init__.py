"""The journal: which of a conversation's own calls changed which files.

A recipe's manifest has `requires: [_journal]`, and lists under `needs` what it reads:

- `changes`: the tool calls, for all that `Journal` says about files.
- `outcome`: when the other recipes have answered a stop, for `Journal.really_stopped`.

The recipe then asks `event.shared(Journal)`.
"""

from __future__ import annotations

from recipes._journal.journal import Journal
from recipes._runtime import Decision, Event, Options

__all__ = ["Journal", "run"]


def run(event: Event, options: Options) -> Decision | None:
    return event.shared(Journal).follow()
