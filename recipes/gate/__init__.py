"""Runs the project's checks on what Claude changed, and sends it back with what it broke."""

from __future__ import annotations

from recipes._runtime import Decision, Event, Options, state

# Each of the languages' usual checks has a word with one of these endings.
_USUAL_ENDINGS = "test lint check spec unit vet mypy pyright tsc clippy flake8 jest rubocop"


def run(event: Event, options: Options) -> Decision | None:
    # Each branch imports its own code: most shell commands and many turns need none of it.
    if event.name == "PreToolUse":
        if "commit" not in event.command or event.so_far.verdict == "deny":
            return None
        from recipes.gate import commit

        return commit.run(event, options)
    if event.name in ("PostToolUse", "PostToolUseFailure"):
        state.remove(state.path(event.session, "no-command-since-failure"))
        if event.failed is not None and _may_be_a_check(event, options):
            from recipes.gate import own_runs

            own_runs.note(event, options)
        return None
    # A compaction also runs as a subagent, one without a type.
    if event.name == "Stop" or (event.name == "SubagentStop" and event.subagent_type):
        from recipes.gate import stop

        return stop.run(event, options)
    return None


def _may_be_a_check(event: Event, options: Options) -> bool:
    if state.read(state.path(event.session, "gate-asked-to-run")):
        return True
    for entry in options["checks"].values():
        for command in filter(None, [entry.get("run"), entry.get("whole")]):
            words = command.split() if isinstance(command, str) else command
            if all(word in event.command or "{files}" in word for word in words):
                return True
    endings = tuple(_USUAL_ENDINGS.split())
    return options["usual"] and any(word.endswith(endings) for word in event.command.split())
