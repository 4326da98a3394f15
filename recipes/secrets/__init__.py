"""Stops a credential in a prompt, and one on its way into a file that git would track.

No answer holds the credential or any part of it.
"""

from __future__ import annotations

from recipes import _credentials
from recipes._credentials import Finder
from recipes._runtime import Decision, Event, Options, state


def run(event: Event, options: Options) -> Decision | None:
    finder = Finder(options)
    is_prompt = event.name == "UserPromptSubmit"
    answer = _judge_prompt(event, finder) if is_prompt else _judge_call(event, options, finder)
    if is_prompt or finder.too_slow:
        answer.message = _pattern_problems(event, options, finder)
    return answer


def _judge_call(event: Event, options: Options, finder: Finder) -> Decision:
    if not any(finder.find("\n".join([event.command, *(file.added for file in event.written)]))):
        return Decision()
    from recipes._shell import ParseError
    from recipes.secrets import files, shell

    written = {file.path: file.added for file in event.written}
    try:
        written.update(shell.written(event))
    except ParseError:
        reason = "hookgen: this command holds a credential, and it is not clear where it would go."
        return Decision("ask", reason, rule="unreadable")
    for path, text in written.items():
        if refusal := files.judge(path, text, event, options, finder):
            return refusal
    return Decision()


def _judge_prompt(event: Event, finder: Finder) -> Decision:
    found = next(finder.find(event.prompt), None)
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


def _pattern_problems(event: Event, options: Options, finder: Finder) -> str:
    problems = [
        f"hookgen: secrets.patterns.{name} is ignored: {fault}."
        for name, pattern in options["patterns"].items()
        if (fault := _credentials.pattern_fault(pattern))
    ]
    problems += [
        f"hookgen: secrets.patterns.{name} took too long, so a text was not searched for it. "
        "Run: hookgen doctor"
        for name in sorted(finder.too_slow)
    ]
    return "\n".join(text for text in problems if state.first_time(event.session, text))
