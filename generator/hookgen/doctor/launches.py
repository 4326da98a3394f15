"""Which programs and scripts a command hook starts. What is not certain is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Literal

from hookgen.doctor import shell
from hookgen.doctor.hook import Hook
from hookgen.doctor.setup import Setup
from hookgen.doctor.shell import Simple, Word

Excuse = Literal["", "if present", "on failure"]
SHELLS = ("sh", "bash", "zsh", "dash")
MAX_SCRIPT_BYTES = 500_000
PLACEHOLDER = re.compile(
    r"(\$\{(?:CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)|user_config\.\w+)\})"
)
_RUNNER = re.compile(
    r"python[\d.]*|py|node|bun|deno|tsx|ts-node|ruby|perl|php|uv|npx|bunx|pwsh|\.|source"
)
_SCRIPT = re.compile(r"[^\s=]*\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1)")
# Flags that neither take a value nor change which file runs.
_PLAIN_FLAG = re.compile(
    r"-[BEIOSbeuxl3y]+|--(?:script|quiet|no-[\w-]+|yes|frozen)|-q|run|tsx|python3?|--"
)
# After one of these, a file that is missing now may be there.
_PREPARES = {"build", "install", "make", "tsc", "chmod", "curl", "wget", "cp", "ln", "clone"}
_PREFIXES = ("!", "{", "then", "else", "do", "exec", "env", "nohup", "time")
_TESTS = ("[", "[[", "test", "if", "elif", "while", "command", "which", "type", "hash")
_BUILTINS = re.compile(
    r"[:}]|cd|echo|printf|exit|true|false|read|export|set|unset|eval|fi|done|trap|wait|shift|"
    r"return|local|declare|continue|break|pwd|umask|ulimit|kill|pushd|popd|shopt|source|\."
)


@dataclass(frozen=True)
class Launch:
    word: Word
    # The word once expanded: a path, or a program's bare name.
    target: str
    # The interpreter that reads it; empty if it is executed itself.
    runner: str = ""
    # What a relative path starts from, after a `cd`.
    folder: Path | None = None
    # Whether the line tests for something first, or goes on when this fails.
    optional: Excuse = ""

    @property
    def is_path(self) -> bool:
        return bool(self.runner) or "/" in self.target

    def path(self, project: Path) -> Path:
        return (self.folder or project) / self.target


def commands(hook: Hook) -> list[Simple]:
    """The hook's simple commands, followed by those of any `sh -c` among them."""
    if hook.type != "command" or ("args" not in hook.handler and _is_powershell(hook)):
        return []
    if "args" in hook.handler:
        argv = [hook.handler["command"], *hook.handler["args"]]
        found = [Simple(tuple(map(_exec_word, argv)))]
    else:
        found = shell.split(hook.handler["command"])
    return found + [inner for command in found for inner in _inline_script(command.words)]


def launches(hook: Hook, setup: Setup) -> Iterator[Launch]:
    values = {"HOME": str(Path.home()), **setup.placeholders(hook)}
    folder: Path | None = None
    tested = False
    for command in commands(hook):
        words = _unwrapped(command.words)
        name = words[0].text if words else ""
        if name in ("case", "for", "function") or command.ending == "(":
            return
        if name in ("cd", "pushd"):
            target = words[-1].expanded(values) if len(words) > 1 else None
            if target is None:
                return
            folder = (folder or setup.project) / target
        tested = tested or name in _TESTS
        if words and name not in _TESTS:
            for launch in _started(words, values):
                excuse: Excuse = "on failure" if command.ending == "||" else ""
                yield replace(launch, folder=folder, optional="if present" if tested else excuse)
        if _PREPARES & {word.text for word in words[:3]}:
            return


def scripts(hook: Hook, setup: Setup) -> dict[Path, str]:
    """The text of each script that the hook starts, with its comment lines blanked."""
    found = {}
    for launch in launches(hook, setup):
        path = launch.path(setup.project)
        text = head(path, MAX_SCRIPT_BYTES) if launch.is_path else b""
        if text and b"\0" not in text:
            found[path] = re.sub(r"(?m)^[ \t]*(#|//).*", "", text.decode(errors="replace"))
    return found


def head(path: Path, size: int) -> bytes:
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def _is_powershell(hook: Hook) -> bool:
    return bool(hook.handler.get("shell") == "powershell")


def _exec_word(text: str) -> Word:
    """With no shell, only the client's own placeholders are replaced."""
    parts = enumerate(PLACEHOLDER.split(text))
    return Word(tuple(("double" if index % 2 else "literal", part) for index, part in parts))


def _inline_script(words: Sequence[Word]) -> list[Simple]:
    texts = [word.text for word in _unwrapped(words)]
    if len(texts) > 2 and PurePath(texts[0]).name in SHELLS and re.fullmatch(r"-\w*c", texts[1]):
        return shell.split(texts[2])
    return []


def _unwrapped(words: Sequence[Word]) -> Sequence[Word]:
    """The words after assignments and after programs that only start another."""
    while words:
        texts = [word.text for word in words[:3]]
        if [PurePath(texts[0]).name, *texts[1:]] == ["hookgen", "trace", "--"]:
            words = words[3:]
        elif texts[0] in (*_PREFIXES, "/usr/bin/env") or re.match(r"\w+=", texts[0]):
            words = words[1:]
        else:
            break
    return words


def _started(words: Sequence[Word], values: dict[str, str]) -> Iterator[Launch]:
    program = words[0].expanded(values)
    if not program or re.search(r"^-|\\|^[A-Za-z]:|\0", program):
        return
    if not _BUILTINS.fullmatch(program):
        yield Launch(words[0], program)
    name = PurePath(program).name or program
    if name in SHELLS or _RUNNER.fullmatch(name):
        word = next((one for one in words[1:] if not _PLAIN_FLAG.fullmatch(one.text)), None)
        script = word and word.expanded(values)
        if word and script and _looks_like_script(script, word, name):
            yield Launch(word, script, name)


def _looks_like_script(target: str, word: Word, runner: str) -> bool:
    if re.search(r"^[-@]|\\|^[A-Za-z]\w*:|\0", target):
        return False
    # Node and its kin supply a missing suffix, and a shell does not.
    is_exact = runner in SHELLS and "/" in word.text
    return is_exact or bool(_SCRIPT.fullmatch(PurePath(target).name))
