"""What a command handler of hookgen's starts: read from a handler, and written back as one.

templates/files/hooks/hooks.json.jinja writes the same shell line, for plain copier and plugins.
"""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from hookgen import documents
from hookgen.agents.agent import HookGroups, Json
from recipes._runtime.agents.claude import SHELL_FORM_MARK

# Begins the `statusMessage` of each handler. An http or prompt handler has no other mark of ours.
STATUS_MARK = "hookgen: "
PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"
_CANNOT_START = "hookgen cannot start. Run: hookgen doctor --fix"
_IN_POWERSHELL = "hookgen cannot start in PowerShell. Install Git for Windows"
_SOURCE = '; command . "$1/hooks/launch.sh"; '
# How a handler spells each variable, so that the shell expands it and the agent does not. Gemini
# CLI replaces `$NAME` by text, and the others `${NAME}`, which breaks on a path with `$` or `'`.
_VARIABLES = {
    # VS Code's agent does not set this one.
    "${CLAUDE_PROJECT_DIR}": "${CLAUDE_PROJECT_DIR:-$PWD}",
    PLUGIN_ROOT: "$CLAUDE_PLUGIN_ROOT",
    "${GEMINI_PROJECT_DIR}": "${GEMINI_PROJECT_DIR}",
    "${top}": "$top",
}


@dataclass(frozen=True)
class Launch:
    # A path here may start with a variable, spelled as in PLUGIN_ROOT.
    folder: str
    event: str
    # The recipe that has this process to itself, or else the folder and matcher of own recipes.
    only: str = ""
    own: tuple[tuple[str, str], ...] = ()
    # Block the call if the hooks cannot start.
    strict: bool = False
    # Empty where the agent is told from its payload.
    agent: str = ""
    # A digest of the own recipes' manifests, by which `_health` notices a change.
    manifests: str = ""
    # Shell commands that come first.
    prelude: str = ""

    @property
    def arguments(self) -> list[str]:
        """The arguments of the runtime's `main`."""
        words = [self.folder, self.event]
        words += ["--strict"] if self.strict else []
        words += ["--agent", self.agent] if self.agent else []
        words += ["--manifests", self.manifests] if self.manifests else []
        words += ["--only", self.only] if self.only else []
        return words + [word for recipe in self.own for word in ("--own", *recipe)]

    def fields(self) -> Json:
        words = " ".join(map(_quoted, self.arguments))
        line = f"{SHELL_FORM_MARK}{self.prelude}set -- {words}{_SOURCE}{self._fallback}"
        return {"command": line}

    @property
    def _fallback(self) -> str:
        """The end of the line, which is reached only if launch.sh could not be read.

        Unless strict it exits 0, because Copilot CLI denies every call whose hook fails. Without
        Git Bash, Claude Code runs the line in PowerShell, which has no `eval` and so reaches the
        last `echo`.
        """
        if self.strict:
            in_sh = f"echo '{_CANNOT_START}' >&2; exit 2"
            denial = f'"permissionDecision":"deny","permissionDecisionReason":"{_IN_POWERSHELL}"'
            answer = f'"hookSpecificOutput":{{"hookEventName":"PreToolUse",{denial}}}'
            for_both = f"""eval 'echo "{_CANNOT_START}" >&2; exit 2'; echo '{{{answer}}}'"""
            return in_sh if self.agent else for_both
        # Copilot shows no `systemMessage`, and Codex voids an answer that has other fields.
        progress = '"type":"progress","message":"hookgen cannot start",'
        start = progress if self.event == "SessionStart" else ""
        answer = f"""'{{{start}"systemMessage":"{_CANNOT_START}"}}'"""
        if self.agent:
            return f"echo {answer}"
        otherwise = f"""echo '{{"systemMessage":"{_IN_POWERSHELL}"}}'"""
        return f"""set -- {answer}; eval 'echo "$1"; exit'; {otherwise}"""


def parse(handler: object) -> Launch | None:
    """Return what a handler starts, or None if it is not one of hookgen's launchers."""
    command = str(handler.get("command")) if isinstance(handler, dict) else ""
    if not command.startswith(SHELL_FORM_MARK):
        return None
    prelude, _, line = command.removeprefix(SHELL_FORM_MARK).partition("set -- ")
    try:
        words = [_with_variable(word) for word in shlex.split(line.rpartition(_SOURCE)[0])]
    except ValueError:
        words = []
    # A handler that was edited by hand is still ours, so missing words are empty.
    folder, event, *rest = words + [""] * (2 - len(words))
    first_own = rest.index("--own") if "--own" in rest else len(rest)
    flags = dict(pairwise([*rest[:first_own], ""]))
    return Launch(
        folder,
        event,
        only=flags.get("--only", ""),
        own=tuple(zip(rest[first_own + 1 :: 3], rest[first_own + 2 :: 3], strict=False)),
        strict="--strict" in flags,
        agent=flags.get("--agent", ""),
        manifests=flags.get("--manifests", ""),
        prelude=prelude,
    )


def is_ours(handler: object) -> bool:
    if not isinstance(handler, dict):
        return False
    is_marked = str(handler.get("statusMessage")).startswith(STATUS_MARK)
    return is_marked or bool(parse(handler)) or is_from_first_release(handler)


def is_from_first_release(handler: Json) -> bool:
    """Recognise a handler of version 0.1.0, which hookgen can replace but can no longer write."""
    return "from recipes._runtime.main import" in str(handler.get("args"))


def shared(hooks: HookGroups) -> Iterator[tuple[str, str, Json, Launch]]:
    """Yield (event, matcher, handler, launch) for the handler that each event's recipes share."""
    for event, groups in hooks.items():
        for group in groups:
            launch = parse(group["hooks"][0])
            if launch and not launch.only:
                yield event, group.get("matcher", "*"), group["hooks"][0], launch


def interpreters(folder: Path) -> list[str]:
    """Return the commands that an installation tries as Python, in order."""
    script = documents.skim(folder / "hooks" / "launch.sh")
    listed = re.search(r"(?m)^\tfor candidate in (.*); do$", script)
    return shlex.split(listed[1]) if listed else ["python3"]


def _with_variable(word: str) -> str:
    # Release 0.2.0 wrote the project's folder with no fallback.
    earlier = ("${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR")
    for variable, spelled in (*_VARIABLES.items(), earlier):
        if word.startswith(spelled):
            return variable + word.removeprefix(spelled)
    return word


def _quoted(word: str) -> str:
    for variable, spelled in _VARIABLES.items():
        if word.startswith(variable):
            rest = word.removeprefix(variable)
            return f'"{spelled}"' + (shlex.quote(rest) if rest else "")
    return shlex.quote(word)
