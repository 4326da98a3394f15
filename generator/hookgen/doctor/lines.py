"""Someone else's command hook as a parsed shell line, whichever way its handler is written."""

import re
import shlex
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from hookgen.doctor.findings import Fault, Level
from hookgen.doctor.hook import Hook
from hookgen.doctor.launches import launches
from hookgen.history import traced
from recipes._runtime import text, worktree
from recipes._shell import ParseError
from recipes._shell.arguments import UNKNOWN
from recipes._shell.calls import Line
from recipes._shell.diagnose import is_shell_word
from recipes._shell.nodes import Text, Word

PLACEHOLDER = re.compile(
    r"(\$\{(?:CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)|user_config\.\w+)\})"
)
VARIABLE = re.compile(r"\$(\{)?(?P<name>[A-Za-z_]\w*)(?(1)(?P<rest>[^{}]*)\})")
GIT_TOP = "$(git rev-parse --show-toplevel)"
_MAX_CHARACTERS = 20_000
_MAX_SCRIPT_BYTES = 500_000


class HookLine:
    """`parsed` is empty for a line that is not bash."""

    def __init__(self, hook: Hook, project: Path, variables: dict[str, str]) -> None:
        self.hook = hook
        self.project = project
        # Only Claude Code reads `args`.
        self.has_args = "args" in hook.handler and hook.agent == "claude"
        self.words = [hook.handler["command"], *(hook.handler["args"] if self.has_args else ())]
        self.text = " ".join(self.words)
        # The folders that the agent names in variables.
        self.folders = {}
        if hook.agent != "codex":
            self.folders["CLAUDE_PROJECT_DIR"] = str(project)
        if hook.agent == "gemini":
            self.folders["GEMINI_PROJECT_DIR"] = str(project)
        if hook.source.plugin:
            self.folders["CLAUDE_PLUGIN_ROOT"] = str(hook.source.plugin.root)
        self.environment = variables | self.folders
        self.parsed = self._parse()
        self.launches = list(launches(self.parsed))

    @cached_property
    def scripts(self) -> dict[Path, str]:
        """The text of each script that the line starts, with its comment lines blanked."""
        found = {}
        for launch in self.launches:
            content = script_text(launch.path(self.project)) if launch.is_path else ""
            if content and "\0" not in content:
                found[launch.path(self.project)] = re.sub(r"(?m)^[ \t]*(#|//).*", "", content)
        return found

    @property
    def programs(self) -> str:
        """The names of what the line starts, never its arguments: any of them could be a token."""
        commands = [[call.program, *call.args] for call in self.parsed.calls if not call.is_wrapper]
        names = []
        for program, *arguments in commands or [self.text.split() or [""]]:
            name = traced.name([program.partition(" ")[0], *arguments])
            if re.fullmatch(r"[\w.@+-]+", name):
                names.append(name)
        programs = [name for name in names if not is_shell_word(name)] or names
        return ", ".join(dict.fromkeys(programs)) or "a command"

    def fault(self, level: Level, id: str, problem: str, fix: str) -> Fault:
        return self.hook.fault(level, id, "command", problem, fix)

    def _parse(self) -> Line:
        line = " ".join(map(_quoted, self.words)) if self.has_args else self.text
        is_powershell = self.hook.handler.get("shell") == "powershell" and not self.has_args
        if is_powershell or len(line) > _MAX_CHARACTERS:
            return Line("")
        # Any other variable may differ from one machine to the next.
        values = dict.fromkeys(self.environment, UNKNOWN)
        values |= {"HOME": str(Path.home()), **self.folders}
        # Hooks often ask git for the project, since Codex names it in no variable.
        line = line.replace(GIT_TOP, "${GIT_TOP}")
        values["GIT_TOP"] = worktree.top(str(self.project)) or UNKNOWN
        try:
            return Line(line, variables=values)
        except ParseError:
            return Line("")


def script_text(path: Path) -> str:
    """Return the start of a regular file, or an empty string."""
    try:
        return text.read(str(path), _MAX_SCRIPT_BYTES) if path.is_file() else ""
    except OSError:
        return ""


def unexpanded(word: Word) -> Iterator[str]:
    """Yield what looks like a variable in `word`, and reaches the program as it is written."""
    for part in word.parts:
        if isinstance(part, Text):
            yield from (use[0] for use in VARIABLE.finditer(part.value))


def _quoted(argument: str) -> str:
    """With no shell, only the client's own placeholders are replaced."""
    parts = enumerate(PLACEHOLDER.split(argument))
    return "".join(
        f'"{part.replace(".", "_")}"' if index % 2 else shlex.quote(part) for index, part in parts
    )
