"""What the command line prints. Text is never read as markup, and never controls the terminal."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table

_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff"
    # Line separators, and the marks that change the direction of text.
    r"\u2028\u2029\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]"
)
_COMMAND = re.compile(r"(?<=: )(?:hookgen|copier|claude|git|python3) [^,]{1,60}$")


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def safe(text: str) -> str:
    return _CONTROL.sub("?", text)


def say(text: str = "", style: str | None = None, *, stderr: bool = False) -> None:
    """Print text, wrapped between words on a terminal so that paths can still be copied."""
    lines = safe(text).split("\n")
    if (sys.stderr if stderr else sys.stdout).isatty():
        lines = [_wrapped(line) for line in lines]
    console(stderr=stderr).print("\n".join(lines), style=style, soft_wrap=True)


def command(line: str) -> None:
    """Print a command to copy, without wrapping it."""
    print(f"  {safe(line)}")


def quoted(word: object) -> str:
    """Quote `word` for this system's shell."""
    return subprocess.list2cmdline([str(word)]) if os.name == "nt" else shlex.quote(str(word))


def heading(text: str) -> None:
    say(f"\n{text}", "bold")


def note(text: str) -> None:
    say(f"Note: {text}", "yellow")


def table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> None:
    """Print indented columns with no borders. Long cells wrap."""
    grid = Table(box=None, show_header=bool(header), padding=(0, 0, 0, 2), header_style="dim")
    cells = [[safe(cell) for cell in row] for row in rows]
    for title in header or [""] * len(cells[0] if cells else ()):
        grid.add_column(title, overflow="fold")
    for row in cells:
        grid.add_row(*row)
    screen = console()
    if not screen.is_terminal:
        screen.width = 10_000
    with screen.capture() as captured:
        screen.print(grid)
    for line in captured.get().splitlines():
        print(line.rstrip())


def diff(text: str) -> None:
    styles = {"+": "green", "-": "red", "@": "cyan"}
    screen = console()
    for line in text.splitlines():
        screen.print(safe(line), style=styles.get(line[:1]), soft_wrap=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def _wrapped(line: str) -> str:
    indent = line[: len(line) - len(line.lstrip())]
    # Keep a command on one line by hiding its spaces as NULs. `safe` has removed any real NUL.
    glued = _COMMAND.sub(lambda command: command[0].replace(" ", "\0"), line)
    return textwrap.fill(
        glued,
        min(shutil.get_terminal_size().columns, 100),
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    ).replace("\0", " ")
