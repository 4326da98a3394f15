"""A command line with its programs, subcommands, options and paths, and no other value.

`redaction` removes what looks secret. This does the opposite: it rebuilds the line from its parse
tree, and keeps only what a rule here knows to be harmless.
"""

from __future__ import annotations

import os
import re
import shlex

from recipes._credentials.redaction import MARK
from recipes._shell import ParseError, calls, wrappers
from recipes._shell.nodes import Command, Compound, Parameter, Redirect, Script, Substitution, Word

# How many words after the program are subcommands, as in `gh secret set`. The default is one.
_DEPTHS = {
    **dict.fromkeys(("echo", "printf", "yes", "grep", "rg"), 0),
    **dict.fromkeys(("aws", "docker", "gh", "helm", "kubectl", "npm", "pnpm", "uv", "yarn"), 2),
    **dict.fromkeys(("az", "gcloud"), 3),
}
_SCRIPT_RUNNERS = ("npm", "pnpm", "yarn", "bun")
# These are kept wherever they stand, as after `git -C api` or `python -m`.
_COMMON_WORDS = (
    "add|apply|build|checkout|clean|commit|create|delete|deploy|diff|exec|get|install|list|log|pip"
    "|pull|push|pytest|remove|reset|run|set|show|status|update|venv"
)
# Their operands name files and branches, which may be gone by the time of the record.
_NAMES_ONLY = (
    "cd|cp|ln|make|mkdir|mv|rm|rmdir|tee|touch"
    "|git (?:add|branch|checkout|fetch|merge|mv|pull|push|rebase|reset|restore|rm|stash|switch)"
)
# Elsewhere `-pword` is the option `-p` with its value.
_LONG_OPTIONS_WITH_ONE_DASH = ("find", "go", "java", "terraform", "tofu")
_NAME = r"[\w.~/*@+-]+"


def of(line: str, cwd: str) -> str:
    try:
        return _Outline(line, cwd).text
    except ParseError:
        return f"[{len(line)} characters that are not bash]"


class _Outline:
    def __init__(self, line: str, cwd: str) -> None:
        parsed = calls.Line(line, cwd)
        self._folders = parsed.folders
        # A wrapper's call comes first, so each word ends up with the innermost program.
        self._places = {
            word: (call, place) for call in parsed.calls for place, word in enumerate(call.words)
        }
        wrapped = (wrappers.unwrap(call.name, call.args) for call in parsed.calls)
        self._inner_scripts = {inner.script for inner in wrapped if inner and inner.script}
        self.text = self._script(parsed.scripts[0])

    def _script(self, script: Script) -> str:
        parts = []
        for pipeline in script.pipelines:
            commands = " | ".join(map(self._command, pipeline.commands))
            space = "" if pipeline.separator in (";", "") else " "
            parts.append(f"{commands}{space}{pipeline.separator}")
        return " ".join(parts).rstrip(";")

    def _command(self, command: Command | Compound) -> str:
        cwd = self._folders[command]
        if isinstance(command, Command):
            parts = [f"{to.name}={self._word(to.value, cwd)}" for to in command.assignments]
            parts += [self._word(word, cwd) for word in command.words]
        else:
            parts = [] if command.kind in ("(", "{") else [command.kind]
            parts += [self._word(word, cwd) for word in command.words]
            parts += [f"({self._script(body)})" for body in command.bodies]
        return " ".join(parts + [self._redirect(redirect, cwd) for redirect in command.redirects])

    def _redirect(self, redirect: Redirect, cwd: str) -> str:
        target = redirect.target.literal or ""
        if redirect.operator.startswith("<<"):
            target = MARK
        elif not re.fullmatch(_NAME, target):
            target = self._word(redirect.target, cwd)
        return f"{redirect.descriptor}{redirect.operator}{target}"

    def _word(self, word: Word, cwd: str) -> str:
        text = word.literal
        if text is None:
            return self._expansions(word)
        if word not in self._places:
            return _value(text, cwd)
        call, place = self._places[word]
        if call.is_wrapper and text in self._inner_scripts:
            return shlex.quote(of(text, cwd))
        return text if _is_structure(call, place, text) else _argument(text, cwd)

    def _expansions(self, word: Word) -> str:
        """Keep a word's variables and commands, and redact the text between them."""
        parts = []
        for part in word.parts:
            if isinstance(part, Parameter):
                parts.append(f"${part.name}")
            elif isinstance(part, Substitution):
                parts.append(f"$({self._script(part.script)})")
            elif getattr(part, "value", True) and parts[-1:] != [MARK]:
                parts.append(MARK)
        return "".join(parts)


def _is_structure(call: calls.Invocation, place: int, text: str) -> bool:
    """Whether a word is the program, a subcommand, or the name of a script, file or branch."""
    if place == 2 and call.name in _SCRIPT_RUNNERS and call.args[0] == "run":
        return bool(re.fullmatch(r"[\w:.-]{1,40}", text))
    if not re.fullmatch(_NAME, text):
        return False
    with_subcommand = " ".join([call.name, *call.args[:1]])
    if place == 0 or re.match(f"(?:{_NAMES_ONLY})(?: |$)", with_subcommand):
        return True
    if re.fullmatch(_COMMON_WORDS, text):
        return True
    if call.name in _LONG_OPTIONS_WITH_ONE_DASH and re.fullmatch(r"-[a-z-]+", text):
        return True
    return place <= _DEPTHS.get(call.name, 1) and all(
        re.fullmatch(r"[a-z][a-z-]{0,23}|s3|ec2", word) for word in call.args[:place]
    )


def _argument(text: str, cwd: str) -> str:
    """Keep the name of an option or a variable, and pass what follows it to `_value`."""
    if re.fullmatch(r"--[a-z-]*|-[a-zA-Z]{0,4}|-\d{1,3}", text):
        return text
    named = re.match(r"(?:--[a-z-]+|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Z]+)=(?=[^=])|-[a-zA-Z]", text)
    name = named[0] if named else ""
    return name + _value(text[len(name) :], cwd)


def _value(text: str, cwd: str) -> str:
    """Keep a small number, a file pattern, an address, or a path in a folder that exists."""
    # `redaction.text` later cuts an address down to its host.
    if re.fullmatch(r"\d{0,3}|\*[\w.*]*\.\w+|[a-z+]+://[^\s\"']+", text):
        return text
    path = os.path.join(cwd, os.path.expanduser(text.replace("\0", "")))
    folder = os.path.dirname(path) if "/" in text.strip("/") else ""
    if os.path.lexists(path):
        return shlex.quote(text) if " " in text else text
    return text if os.path.isdir(folder) and re.fullmatch(rf"{_NAME}(?:::\w+)*", text) else MARK
