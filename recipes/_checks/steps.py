"""Turns a check's command into the commands to run, so that one failure hides no other."""

from __future__ import annotations

import re
import shlex
import sys

from recipes._checks.check import FILES, CannotRun, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from recipes._checks.check import Command

# cmd.exe, which starts every npm shim, takes 8,191 characters.
BATCH_CHARACTERS = 6000 if sys.platform == "win32" else 30_000
_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*\""""
# A command or a pipeline, with nothing in it that could reach past the next `&&`.
_SIMPLE = rf"""(?:[^'"&|;()`#\n\\]|\|(?!\|)|(?<=>)&|{_QUOTED})+"""
_SETS_UP_THE_SHELL = r"(?:cd|pushd|popd|export|unset|set|source|\.|eval|ulimit|umask)\s|\w+=\S*$"
KEEP_PYTEST_GOING = ["--maxfail=0", "--continue-on-collection-errors"]
# These ask a runner for its own report, and to go on: an old failure would hide a new one.
_FLAGS = {
    "pytest": ["--junitxml={}", "--override-ini=junit_family=xunit1", *KEEP_PYTEST_GOING],
    "vitest": ["--reporter=default", "--reporter=junit", "--outputFile.junit={}", "--bail=0"],
    "jest": ["--json", "--outputFile={}", "--bail=0"],
    "mocha": ["--reporter=tap", "--no-bail"],
    "ava": ["--tap", "--no-fail-fast"],
    # Any other flag would keep `go test` from using the results that it has cached.
    "go test -failfast": ["-failfast=false"],
    "cargo test": ["--no-fail-fast"],
    # mypy would wrap a message at a place that depends on its line number.
    "mypy": ["--no-pretty"],
    "turbo": ["--continue"],
    "golangci-lint run": ["--allow-parallel-runners"],
    "make": ["-k"],
}
_LAUNCHER = (
    r"\w+=\S*|(?:uv|poetry|pipenv|pdm) run(?: --\S+)*|npx|(?:pnpm|yarn)(?: exec)?|nyc|c8|cross-env"
    r"|(?:\S*python[\d.]*|coverage run) -m"
)
_RUNNER = rf"(?:(?:{_LAUNCHER}) +)*(?:\S*/)?({'|'.join(_FLAGS)})(?: |$)"
SCRIPT = r"(npm|pnpm|yarn)(?: run)? ([\w:.-]+)"
# Flags at the end of such a command would reach something else, or overrule the project's own.
_LEFT_AS_IT_IS = (
    r"[|&;<>#`\n]| -- |(?i:junit|reporter)|--(?:json|tap|no-fail-fast|continue)\b| -R | -args "
)


class CheckStep:
    """One process, and the `files` that it checks. A line for the shell has them as `"$@"`."""

    def __init__(self, command: Command, files: list[str] | None = None) -> None:
        self.command = command
        self.files = files or []
        self.shown = shown(command)
        self.last_command = self.shown.rpartition(" && ")[2]


def of(command: Command, files: list[str]) -> list[CheckStep]:
    """A step for each side of an `&&`, and for each batch of `files`."""
    found = []
    for part in _parts(command) if isinstance(command, str) else [command]:
        if FILES not in shown(part):
            found.append(CheckStep(part))
        elif isinstance(part, str):
            # As arguments of the shell, names are never read as code.
            line = _with_files(part, '"$@"')
            found += [CheckStep(line, batch) for batch in _batches(files)]
        elif any(FILES in word and word != FILES for word in part):
            raise CannotRun(f"{FILES} must be a word of its own.")
        else:
            at = part.index(FILES)
            found += [
                CheckStep([*part[:at], *batch, *part[at + 1 :]], batch) for batch in _batches(files)
            ]
    return found


def typed(command: Command, files: list[str]) -> str:
    """Return the command as one would type it, with `files` in place."""
    words = [word for batch in _batches(files) for word in batch]
    return _with_files(shown(command), shlex.join(words))


def flags(command: str, scripts: dict[str, str], report: str) -> list[str]:
    """Return the words to add to `command`, which may name one of a package's `scripts`."""
    last = command.rpartition(" && ")[2].strip()
    separator = []
    if (script := re.fullmatch(SCRIPT, last)) and script[2] in scripts:
        last = scripts[script[2]].rpartition(" && ")[2]
        separator = ["--"] if script[1] == "npm" else []
    runner = re.match(_RUNNER, last)
    if not runner or re.search(_LEFT_AS_IT_IS, last):
        return []
    return [*separator, *(flag.format(report) for flag in _FLAGS[runner[1]])]


def _parts(line: str) -> list[str]:
    """The commands of a plain `a && b` line, each after the `cd` or `export` that came before."""
    parts = [part.strip() for part in re.findall(_SIMPLE, line)]
    if not re.fullmatch(rf"{_SIMPLE}(?:&&{_SIMPLE})*", line.strip()) or "exit" in line.split():
        return [line]
    found, set_up = [], ""
    for part in parts:
        if re.match(_SETS_UP_THE_SHELL, part):
            set_up += f"{part} && "
        else:
            found.append(set_up + part)
    return [line] if re.match(_SETS_UP_THE_SHELL, parts[-1]) else found


def _with_files(line: str, replacement: str) -> str:
    def replace(found: re.Match[str]) -> str:
        if found[1] is None and FILES in found[0]:
            raise CannotRun(f"{FILES} must be a word of its own, outside other quotes.")
        return found[0] if found[1] is None else replacement

    word = rf"""(?<![^\s(])(["']?){re.escape(FILES)}\1(?![^\s;&|)])"""
    return re.sub(rf"{word}|{_QUOTED}|{re.escape(FILES)}", replace, line)


def _batches(files: list[str]) -> list[list[str]]:
    batches: list[list[str]] = []
    room = 0
    for file in files:
        if len(file) > room:
            batches.append([])
            room = BATCH_CHARACTERS
        # A tool would take such a name for an option, or for a file of arguments.
        batches[-1].append(f"./{file}" if file.startswith(("-", "@", "+")) else file)
        room -= len(file) + 5
    return batches
