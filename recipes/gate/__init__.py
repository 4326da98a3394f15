"""Runs the project's checks on what a turn changed, and sends Claude back with what it broke."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options


def run(event: Event, options: Options) -> Decision | None:
    # Each branch imports its own code: most shell commands and many turns need none of it.
    if event.name == "PreToolUse":
        if "commit" not in event.command or event.so_far.verdict == "deny":
            return None
        from recipes.gate import commit

        return commit.run(event, options)
    # A compaction also runs as a subagent, one without a type.
    if event.name != "Stop" and not event.subagent_type:
        return None
    if event.name == "SubagentStart":
        from recipes import _turn

        _turn.begin(event)
        return None
    from recipes.gate import stop

    return stop.run(event, options)
