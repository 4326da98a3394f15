"""Runs slow checks after Claude has stopped, and wakes it only when one fails."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options, state


def run(event: Event, options: Options) -> Decision | None:
    # The client shows the user nothing of a background hook, so its message waits for a prompt.
    mailbox = state.path(event.session, "background-messages")
    if event.name == "UserPromptSubmit":
        waiting = state.read(mailbox)
        state.remove(mailbox)
        return Decision(message=waiting) if isinstance(waiting, str) else None
    from recipes.background import stop

    decision = stop.run(event, options)
    if decision and decision.message:
        state.write(mailbox, f"{state.read(mailbox) or ''}\n{decision.message}".strip())
    return decision
