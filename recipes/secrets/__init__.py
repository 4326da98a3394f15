"""Stops a credential in a prompt, and one on its way into a file that git would track.

No answer holds the credential or any part of it.
"""

from __future__ import annotations

import os

from recipes._credentials import OWN_PATTERN, Finder, pattern_fault
from recipes._runtime import Decision, Event, Options, patterns, state, text, worktree

MAX_FILE_BYTES = 20_000_000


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
    from recipes.secrets import shell

    written = {file.path: file.added for file in event.written}
    try:
        written.update(shell.written(event))
    except ParseError:
        reason = "hookgen: this command holds a credential, and it is not clear where it would go."
        return Decision("ask", reason, rule="unreadable")
    for path, added in written.items():
        if refusal := _judge_write(os.path.realpath(path), added, event, options, finder):
            return refusal
    return Decision()


def _judge_write(
    path: str, added: str, event: Event, options: Options, finder: Finder
) -> Decision | None:
    from recipes._runtime.git import status

    tree = worktree.top(os.path.dirname(path))
    if not tree or ".git" in os.path.relpath(path, tree).split(os.sep):
        return None
    project = os.path.realpath(event.project)
    name = os.path.relpath(path, project if project in worktree.parents(path) else tree)
    name = name.replace(os.sep, "/")
    if patterns.matches(options["exclude"], name) or status.ignored_among(tree, [path]):
        return None
    current = text.read_or_empty(path, MAX_FILE_BYTES)
    # A credential that is already in the file has leaked anyway, so only a new one is refused.
    known = {found.text for found in finder.find(current)}
    new = next((found for found in finder.find(added) if found.text not in known), None)
    if not new:
        return None
    reason = (
        f"hookgen stopped this: it would put {new.name} into {name}, which git would track "
        f"({new.kind}). Read the value from an environment variable or a git-ignored file, and "
        "use a placeholder in examples. If it is no secret, ask the user to add the file to "
        "secrets.exclude in .claude/hookgen.json."
    )
    return Decision("deny", reason, rule=new.kind)


def _judge_prompt(event: Event, finder: Finder) -> Decision:
    found = next(finder.find(event.prompt), None)
    if not found:
        return Decision()
    line = event.prompt.count("\n", 0, found.start) + 1
    setting = f'add "{found.kind}" to secrets.off'
    if found.kind == OWN_PATTERN:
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
        if (fault := pattern_fault(pattern))
    ]
    problems += [
        f"hookgen: secrets.patterns.{name} took too long, so a text was not searched for it. "
        "Avoid a repeat inside a repeat, as in (a+)+."
        for name in sorted(finder.too_slow)
    ]
    return "\n".join(line for line in problems if state.first_time(event.session, line))
