"""Approves what the user listed. For all else it says nothing, and the client asks as usual."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options, state
from recipes.approve import lines
from recipes.approve.entries import Entries


def run(event: Event, options: Options) -> Decision | None:
    entries = Entries(options)
    refusals = [f"hookgen: {problem}" for problem in entries.problems]
    message = "\n".join(text for text in refusals if state.first_time(event.session, text))
    if not _is_listed(event, entries, options["exact"]):
        return Decision(message=message)
    if _guard_objects(event):
        return Decision(rule="guard-objects", message=message)
    # The client ignores an approval of this tool that does not hand its input back.
    same_input = event.tool_input if event.subject == "ExitPlanMode" else None
    rule = "listed-command" if event.command else "listed-tool"
    return Decision("allow", rule=rule, updated_input=same_input, message=message)


def _is_listed(event: Event, entries: Entries, exact: bool) -> bool:
    if event.subject in entries.tools:
        return True
    # Leaving the sandbox is a permission of its own, which no entry gives.
    if event.shell != "bash" or event.unsandboxed:
        return False
    commands = lines.plain_commands(event.command)
    return bool(commands) and all(
        any(entry == (words if exact else words[: len(entry)]) for entry in entries.commands)
        for words in commands
    )


def _guard_objects(event: Event) -> bool:
    """The guard's own `ask` arrives here as a request, and must stay with the user."""
    from recipes import guard

    decision = guard.run(event, event.config["guard"])
    return decision is not None and bool(decision.verdict)
