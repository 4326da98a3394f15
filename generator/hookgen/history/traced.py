"""What the log says about a traced hook: never its arguments, its input or its output."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

MAX_ERROR_CHARACTERS = 600
_LAUNCHERS = r"(python|node|bun|deno|ruby|perl|php|uv|tsx|pwsh|env|(ba|z|da|k|fi)?sh)[\d.]*(\.exe)?"
_SCRIPT = r"[\w.-]+\.(py|[cm]?[jt]s|sh|bash|zsh|rb|pl|php|ps1)"
_TOOL_DECISIONS = ("allow", "deny", "ask", "defer")


def json_object(raw: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        return _object(json.loads(raw))
    return {}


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


def start(payload: dict[str, Any], hook: str) -> dict[str, str]:
    """The start record's fields."""
    cwd = _text(payload.get("cwd"))
    with suppress(OSError):
        cwd = cwd or str(Path.cwd())
    tool_input = _object(payload.get("tool_input"))
    file = _text(tool_input.get("file_path")) or _text(tool_input.get("notebook_path"))
    fields = {
        "event": _text(payload.get("hook_event_name")),
        "project": os.environ.get("CLAUDE_PROJECT_DIR") or cwd,
        "source": "trace",
        "session": _text(payload.get("session_id")),
        "tool": _text(payload.get("tool_name")),
        "file": file and str(Path(cwd, file)),
        "hook": hook,
    }
    return {field: value[:1024] for field, value in fields.items() if value}


def decision(payload: dict[str, Any], status: int, stdout: bytes) -> str:
    """What the client makes of a hook's exit status and output."""
    event = _text(payload.get("hook_event_name"))
    if status < 0:
        return "killed"
    if status == 2:
        return _exit_two(event)
    answer = json_object(stdout)
    specific = _object(answer.get("hookSpecificOutput"))
    specific = specific if specific.get("hookEventName") == event else {}
    verdict = specific.get("permissionDecision") or _object(specific.get("decision")).get(
        "behavior"
    )
    if verdict in _TOOL_DECISIONS:
        return str(verdict)
    sent_back = event in ("Stop", "SubagentStop") and specific.get("additionalContext")
    if sent_back or answer.get("decision") == "block" or answer.get("continue") is False:
        return "deny" if event == "PreToolUse" else "block"
    if event == "PreToolUse" and answer.get("decision") == "approve":
        return "allow"
    return "pass" if status == 0 or answer else "error"


def _exit_two(event: str) -> str:
    from hookgen.agents.events import EVENTS

    if event == "PreToolUse":
        return "deny"
    # After a tool has run there is nothing to stop, but Claude is given the hook's objection.
    has_effect = event not in EVENTS or EVENTS[event].can_block or event.startswith("PostToolUse")
    return "block" if has_effect else "error"


def cause(status: int, stderr: bytes, stdin: bytes, arguments: list[str]) -> str:
    """The end of stderr, without the words that it may have taken from somewhere private."""
    payload = json_object(stdin)
    for field in ("cwd", "transcript_path"):
        payload.pop(field, None)
    secrets = [
        value for key, value in os.environ.items() if re.search("KEY|TOKEN|SECRET|PASS", key)
    ]
    private = f"{payload or stdin.decode('utf-8', 'replace')} {arguments} {secrets}"

    def blanked(word: re.Match[str]) -> str:
        is_random = len(word[0]) >= 20 and re.search(r"\d", word[0])
        return "..." if is_random or word[0] in private else word[0]

    end = stderr.decode("utf-8", "replace").strip()[-MAX_ERROR_CHARACTERS:]
    how = f"exit {status}" if status > 0 else f"signal {-status}"
    return f"{how}: " + re.sub(r"\w{4,}", blanked, end) if end else how


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
