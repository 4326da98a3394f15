"""What the log says about a traced hook: never its arguments, its input or its output."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from hookgen.agents import events
from recipes._runtime.command_hooks import as_object, decision_of, json_object

# Enough of stderr that a secret in the part which the log keeps has its clue before it.
_READ_CHARACTERS = 4000
_LAUNCHERS = r"(python|node|bun|deno|ruby|perl|php|uv|tsx|pwsh|env|(ba|z|da|k|fi)?sh)[\d.]*(\.exe)?"
_SCRIPT = r"[\w.-]+\.(py|[cm]?[jt]s|sh|bash|zsh|rb|pl|php|ps1)"


def name(command: list[str]) -> str:
    """The script that an interpreter is given, or else the program."""
    program = Path(command[0]).name
    for word in command[1:] if re.fullmatch(_LAUNCHERS, program) else ():
        # What follows one of these is code, or a module's own arguments.
        if re.fullmatch(r"-[A-Za-z]*[cemp]|--eval|--print|-Command", word):
            break
        if not (word[:1] == "-" or word == "run" or "=" in word or re.fullmatch(_LAUNCHERS, word)):
            is_script = re.fullmatch(_SCRIPT, Path(word).name) or os.access(word, os.R_OK)
            return Path(word).name if is_script else program
    return program


def event_name(payload: dict[str, Any]) -> str:
    return _text(payload.get("hook_event_name"))[:100]


def start(payload: dict[str, Any], hook: str) -> dict[str, str]:
    """The start record's fields."""
    cwd = _text(payload.get("cwd"))
    with suppress(OSError):
        cwd = cwd or str(Path.cwd())
    tool_input = as_object(payload.get("tool_input"))
    file = _text(tool_input.get("file_path")) or _text(tool_input.get("notebook_path"))
    return {
        "project": os.environ.get("CLAUDE_PROJECT_DIR") or cwd,
        "source": "trace",
        "session": _text(payload.get("session_id")),
        "tool": _text(payload.get("tool_name")),
        "file": file and str(Path(cwd, file)),
        "hook": hook,
        "call": _text(payload.get("tool_use_id")),
    }


def decision(payload: dict[str, Any], status: int, stdout: bytes) -> str:
    """What the client makes of a hook's exit status and output."""
    event = event_name(payload)
    if status < 0:
        return "killed"
    answered = decision_of(event, status, stdout, "", events.takes_exit_2(event))
    return (answered.verdict or "pass") if answered else "error"


def cause(status: int, stderr: bytes, stdin: bytes, arguments: list[str]) -> str:
    """The end of stderr, without the words that it may have taken from somewhere private."""
    from recipes._credentials import names, redaction
    from recipes._runtime import failure

    payload = json_object(stdin)
    for field in ("cwd", "transcript_path"):
        payload.pop(field, None)
    secrets = [
        value for key, value in os.environ.items() if names.is_unsafe_to_log(key) or "://" in value
    ]
    end = stderr.decode("utf-8", "replace").strip()[-_READ_CHARACTERS:]
    end = redaction.text(end, keep=_READ_CHARACTERS)
    long_with_digits = re.findall(r"\b(?=\w*\d)\w{20,}", end)
    private = [payload or stdin.decode("utf-8", "replace"), arguments, secrets, long_with_digits]
    how = f"exit {status}" if status > 0 else f"signal {-status}"
    return f"{how}: {failure.end_without(end, str(private))}" if end else how


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
