"""A command hook as a parsed shell line, whichever way its handler is written."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from hookgen.agents import launcher
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup
from recipes._shell import ParseError
from recipes._shell.arguments import UNKNOWN
from recipes._shell.calls import Line
from recipes._shell.nodes import Text, Word

PLACEHOLDER = re.compile(
    r"(\$\{(?:CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)|user_config\.\w+)\})"
)
VARIABLE = re.compile(r"\$(\{)?(?P<name>[A-Za-z_]\w*)(?(1)(?P<rest>[^{}]*)\})")
_MAX_CHARACTERS = 20_000


def parsed(hook: Hook, setup: Setup) -> Line:
    """Empty for hookgen's handlers, which have checks of their own, and for what is not bash."""
    handler = hook.handler
    if hook.type != "command" or launcher.is_ours(handler):
        return Line("")
    if "args" in handler:
        text = " ".join(map(_quoted, [handler["command"], *handler["args"]]))
    else:
        text = "" if handler.get("shell") == "powershell" else handler["command"]
    # Any other variable may differ from one machine to the next.
    values = dict.fromkeys(setup.environment(hook), UNKNOWN)
    values |= {"HOME": str(Path.home()), **setup.placeholders(hook)}
    try:
        return Line(text if len(text) <= _MAX_CHARACTERS else "", variables=values)
    except ParseError:
        return Line("")


def plain_text(hook: Hook) -> str:
    return " ".join([hook.handler["command"], *hook.handler.get("args", [])])


def unexpanded(word: Word) -> Iterator[str]:
    """What looks like a variable in a word, and reaches the program as it is written."""
    for part in word.parts:
        if isinstance(part, Text):
            yield from (use[0] for use in VARIABLE.finditer(part.value))


def _quoted(argument: str) -> str:
    """With no shell, only the client's own placeholders are replaced."""
    parts = enumerate(PLACEHOLDER.split(argument))
    return "".join(
        f'"{part.replace(".", "_")}"' if index % 2 else shlex.quote(part) for index, part in parts
    )
