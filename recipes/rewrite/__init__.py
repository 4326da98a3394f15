"""Changes a command by the user's rules. It grants no permission, and the guard runs after it."""

from __future__ import annotations

from recipes._runtime import BadInput, Decision, Event, Options, state


def run(event: Event, options: Options) -> Decision | None:
    line = event.command
    if not line or not options["rules"]:
        return None
    from recipes.rewrite.rules import RewriteRule

    applied, problems = [], []
    for entry in options["rules"]:
        try:
            rule = RewriteRule(entry)
        except BadInput as error:
            problems.append(f"hookgen: {error}")
            continue
        before, line = line, rule.apply(line, event.shell)
        if line != before:
            applied.append(rule.description)
    message = "\n".join(text for text in problems if state.first_time(event.session, text))
    if line == event.command:
        return Decision(message=message)
    if event.slash_command:
        # The client cannot change a skill's inline command, but shows Claude why it did not run.
        reason = f"The project's rules change this command. Run this in its place: {line}"
        return Decision("deny", reason, rule="rewritten", message=message)
    return Decision(
        rule="rewritten",
        updated_input=event.with_command(line),
        # Otherwise Claude would take the output for that of the command it wrote.
        context=f"The project's rules changed this command: {'; '.join(applied)}.",
        message=message,
    )
