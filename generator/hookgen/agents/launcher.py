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
from hookgen.agents.agent import Json, Wiring
from recipes._runtime.agents.claude import EXEC_FORM_MARK, SHELL_FORM_MARK

# Marks a handler that is not a command, in its `statusMessage`.
STATUS_MARK = "hookgen: "
PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"
_CANNOT_START = "hookgen cannot start. Run: hookgen doctor --fix"
_PROGRESS = '"type":"progress","message":"hookgen cannot start",'
_SOURCE = '; command . "$1/hooks/launch.sh"; '
_VARIABLE = re.compile(r"\$\{?(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|GEMINI_PROJECT_DIR|top)\b\}?")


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
    # The interpreter and its arguments, in the handlers of version 0.1.0.
    exec_form: tuple[str, ...] = ()

    @property
    def is_current(self) -> bool:
        return not self.exec_form

    @property
    def arguments(self) -> list[str]:
        """What the runtime's `main` gets."""
        words = [self.folder, self.event]
        if self.is_current:
            words += ["--strict"] if self.strict else []
            words += ["--agent", self.agent] if self.agent else []
            words += ["--manifests", self.manifests] if self.manifests else []
        words += ["--only", self.only] if self.only else []
        return words + [word for recipe in self.own for word in ("--own", *recipe)]

    def fields(self) -> Json:
        """The handler's `command`, and its `args` if it has any."""
        if self.exec_form:
            return {"command": self.exec_form[0], "args": [*self.exec_form[1:], *self.arguments]}
        words = " ".join(map(_quoted, self.arguments))
        return {
            "command": f"{SHELL_FORM_MARK}{self.prelude}set -- {words}{_SOURCE}{self._fallback}"
        }

    @property
    def _fallback(self) -> str:
        """Runs only if launch.sh did not. It must succeed, or Copilot denies every call."""
        if self.strict:
            return f"echo '{_CANNOT_START}' >&2; exit 2"
        # Copilot shows no `systemMessage`, and Codex voids an answer that has other fields.
        progress = _PROGRESS if self.event == "SessionStart" else ""
        return f"""echo '{{{progress}"systemMessage":"{_CANNOT_START}"}}'"""


def parse(handler: object) -> Launch | None:
    """None for anything but a command handler of ours."""
    if not isinstance(handler, dict):
        return None
    command, arguments = str(handler.get("command")), handler.get("args")
    if isinstance(arguments, list):
        words = [command, *map(str, arguments)]
        end = next((i + 1 for i, word in enumerate(words) if EXEC_FORM_MARK in word), 0)
        return _launch(words[end:], exec_form=tuple(words[:end])) if end else None
    if not command.startswith(SHELL_FORM_MARK):
        return None
    prelude, _, line = command.removeprefix(SHELL_FORM_MARK).partition("set -- ")
    try:
        words = shlex.split(line.rpartition(_SOURCE)[0])
    except ValueError:
        words = []
    return _launch([_braced(word) for word in words], prelude=prelude)


def is_ours(handler: object) -> bool:
    status = handler.get("statusMessage") if isinstance(handler, dict) else ""
    return bool(parse(handler)) or str(status).startswith(STATUS_MARK)


def shared(wiring: Wiring) -> Iterator[tuple[str, str, Json, Launch]]:
    """The one process of each event: its event, matcher and handler, and what it starts."""
    for event, groups in wiring.items():
        for group in groups:
            launch = parse(group["hooks"][0])
            if launch and not launch.only:
                yield event, group.get("matcher", "*"), group["hooks"][0], launch


def interpreters(folder: Path) -> list[str]:
    """The commands that an installation tries as Python, in order."""
    script = (documents.read_bytes(folder / "hooks" / "launch.sh") or b"").decode(errors="replace")
    if listed := re.search(r"(?m)^\tfor candidate in (.*); do\r?$", script):
        return shlex.split(listed[1])
    hooks = (documents.read_bytes(folder / "hooks" / "hooks.json") or b"").decode(errors="replace")
    exec_form = re.search(r'"command": ("(?:[^"\\]|\\.)*"),\s*"args"', hooks)
    return shlex.split(exec_form[1]) if exec_form else ["python3"]


def _launch(words: list[str], prelude: str = "", exec_form: tuple[str, ...] = ()) -> Launch:
    """A handler that was edited by hand is still ours, so missing words are empty."""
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
        exec_form=exec_form,
    )


def _braced(word: str) -> str:
    variable = _VARIABLE.match(word)
    return f"${{{variable[1]}}}{word[variable.end() :]}" if variable else word


def _quoted(word: str) -> str:
    """Spell a variable so that the shell expands it, and not the agent.

    Gemini CLI replaces `$NAME` by text, and the others `${NAME}`, which breaks on a path with a `$`
    or a quote in it.
    """
    variable = _VARIABLE.match(word)
    if not variable:
        return shlex.quote(word)
    name, rest = variable[1], word[variable.end() :]
    spelled = f'"${{{name}}}"' if name.startswith("GEMINI") else f'"${name}"'
    return spelled + (shlex.quote(rest) if rest else "")
