"""Stops a credential in a prompt, and one on its way into a file that git would track.

No answer holds the credential or any part of it.
"""

from __future__ import annotations

from itertools import chain

from recipes import _credentials
from recipes._runtime import Decision, Event, Options, state


def run(event: Event, options: Options) -> Decision | None:
    is_prompt = event.name == "UserPromptSubmit"
    answer = _judge_prompt(event, options) if is_prompt else _judge_call(event, options)
    if is_prompt or _credentials.too_slow:
        return (answer or Decision()).merged(_about_patterns(event, options))
    return answer


def _judge_call(event: Event, options: Options) -> Decision | None:
    if event.command and next(_credentials.find(event.command, options), None):
        from recipes.secrets import shell

        if decision := shell.judge(event, options):
            return decision
    for file in event.written:
        found = _credentials.find(file.added, options)
        if first := next(found, None):
            from recipes.secrets import files

            if decision := files.judge(file.path, chain([first], found), event, options):
                return decision
    return None


def _judge_prompt(event: Event, options: Options) -> Decision:
    found = next(_credentials.find(event.prompt, options), None)
    if not found:
        return Decision()
    line = event.prompt.count("\n", 0, found.start) + 1
    setting = f'add "{found.kind}" to secrets.off'
    if found.kind == _credentials.OWN_PATTERN:
        setting = "narrow secrets.patterns"
    reason = (
        f"hookgen: line {line} of your prompt holds {found.name}, so it was not sent. Put it in an "
        "environment variable or a git-ignored file, and tell Claude the name. If it is no secret, "
        f"{setting} in .claude/hookgen.local.json."
    )
    # Without this field the client prints the whole prompt again under the reason.
    return Decision("block", reason, rule=found.kind, output={"suppressOriginalPrompt": True})


def _about_patterns(event: Event, options: Options) -> Decision:
    problems = [
        f"hookgen: secrets.patterns.{name} is ignored: {fault}."
        for name, pattern in options["patterns"].items()
        if (fault := _credentials.pattern_fault(pattern))
    ]
    problems += [
        f"hookgen: secrets.patterns.{name} took too long, so a text was not searched for it. "
        "Run: hookgen doctor"
        for name in sorted(_credentials.too_slow)
    ]
    news = [problem for problem in problems if state.first_time(event.session, problem)]
    return Decision(message="\n".join(news))
