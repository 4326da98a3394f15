"""Approves what the user listed. Otherwise it says nothing, and the client asks as usual."""

from __future__ import annotations

import os
import re

from recipes import _shell, guard
from recipes._runtime import Decision, Event, Options, state
from recipes._runtime.agents.claude import SHELL_TOOLS
from recipes._shell import wrappers
from recipes._shell.nodes import Command, Redirect

MAX_CHARACTERS = 10_000
# Besides the wrappers, each of these runs whatever follows it.
_INTERPRETERS = ". source bun cmd deno lua node osascript perl php powershell pwsh python ruby ssh"
_RUNNERS = ("deno eval", "deno run", "docker exec", "docker run")
_EVERYTHING = "it would approve every command"


def run(event: Event, options: Options) -> Decision | None:
    entries = Entries(options)
    refusals = [f"hookgen: {problem}" for problem in entries.problems]
    message = "\n".join(text for text in refusals if state.first_time(event.session, text))
    if not entries.cover(event, exact=options["exact"]):
        return Decision(message=message)
    # When the guard asks, the client sends a permission request too. Only the user may answer it.
    objection = guard.run(event, event.config["guard"])
    if objection and objection.verdict:
        return Decision(rule="guard-objects", message=message)
    # The client ignores an approval of this tool that does not hand its input back.
    same_input = event.tool_input if event.subject == "ExitPlanMode" else None
    rule = "listed-command" if event.command else "listed-tool"
    return Decision("allow", rule=rule, updated_input=same_input, message=message)


class Entries:
    """The user's list, without the entries that would approve anything at all.

    tools: names. commands: each entry's words. problems: why the others are refused.
    """

    def __init__(self, options: Options) -> None:
        self.tools: list[str] = []
        self.commands: list[list[str]] = []
        self.problems: list[str] = []
        for name in options["tools"]:
            if fault := _tool_fault(name):
                self.problems.append(f'approve.tools: "{name}" is refused, because {fault}.')
            else:
                self.tools.append(name)
        for entry in options["commands"]:
            # The client's own rules end a prefix this way, so people write it here too.
            text = entry.strip().removesuffix(":*").removesuffix(" *")
            if fault := _command_fault(text):
                self.problems.append(f'approve.commands: "{entry}" is refused, because {fault}.')
            else:
                self.commands += plain_commands(text)

    def cover(self, event: Event, *, exact: bool) -> bool:
        # Leaving the sandbox is a permission of its own, which no entry gives.
        if event.shell != "bash" or event.unsandboxed:
            return event.subject in self.tools
        commands = plain_commands(event.command)
        return bool(commands) and all(
            any(entry == (words if exact else words[: len(entry)]) for entry in self.commands)
            for words in commands
        )


def _tool_fault(name: str) -> str:
    if name in SHELL_TOOLS:
        return _EVERYTHING
    if name == "AskUserQuestion":
        return "only the user can answer a question"
    return "" if re.fullmatch(r"[\w-]+", name) else "it is not the exact name of one tool"


def _command_fault(text: str) -> str:
    commands = plain_commands(text)
    if not text.strip("*.+^$ ") or (len(commands) == 1 and _runs_anything(commands[0])):
        return _EVERYTHING
    return "" if len(commands) == 1 else "it is not one command in plain words"


def _runs_anything(words: list[str]) -> bool:
    """Whether the entry stops before it says what is run, as `sudo`, `sh -c` and `uv run` do."""
    if words[-1] in ("--version", "--help"):
        return False
    names = [
        os.path.basename(word).rstrip("0123456789.") or word
        for word in words
        if not re.fullmatch(r"-.*|[\d.]*\d[smh]?|\w+=.*", word)
    ]
    rest = f" {' '.join(names)} "
    known = [f"{name} {verb}" for name, verbs in wrappers.RUNNERS.items() for verb in verbs.split()]
    for runner in (*_RUNNERS, *known):
        rest = rest.replace(f" {runner} ", " ")
    return all(name in wrappers.PLAIN or name in _INTERPRETERS.split() for name in rest.split())


def plain_commands(line: str) -> list[list[str]]:
    """Return each command's words, or nothing if the line does more than run them as they stand."""
    if len(line) > MAX_CHARACTERS or not line.replace("\n", "").replace("\t", "").isprintable():
        return []
    try:
        script = _shell.parse(line)
    except _shell.ParseError:
        return []
    found = []
    for pipeline in script.pipelines:
        if pipeline.prefixes or pipeline.separator == "&":
            return []
        for command in pipeline.commands:
            if not isinstance(command, Command) or command.assignments or not command.words:
                return []
            is_literal = all(word.is_plain for word in command.words)
            if not is_literal or not all(map(_touches_no_file, command.redirects)):
                return []
            found.append([word.literal or "" for word in command.words])
    return found


def _touches_no_file(redirect: Redirect) -> bool:
    if redirect.descriptor not in ("", "0", "1", "2"):
        return False
    if redirect.operator == ">&":
        return redirect.target.literal in ("1", "2")
    return redirect.operator in (">", ">>", "&>", "<") and redirect.target.literal == "/dev/null"
