"""Tells which agent started a hook. Several read Claude Code's settings and plugins."""

from __future__ import annotations

import os

from recipes._runtime.agents import claude

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

NAMES = ("claude", "codex", "copilot", "gemini")
_NOT_CLAUDES = {"timestamp", "hookEventName", "sessionId", "toolName", "conversation_id"}
_GEMINIS_EVENTS = ("BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent")


def identify(payload: object) -> str:
    """One of NAMES, or else cursor or unknown. With no mark of another, it is Claude Code."""
    fields = payload if isinstance(payload, dict) else {}
    event = str(fields.get("hook_event_name"))
    if "cursor_version" in fields:
        return "cursor"
    if "prompt_id" in fields:
        return "claude"
    if "timestamp" in fields and "permission_mode" not in fields:
        return "gemini" if event in _GEMINIS_EVENTS else _copilot_or_unknown(fields)
    plugin = os.environ.get("PLUGIN_ROOT")
    if {"turn_id", "model"} <= fields.keys() or plugin == os.environ.get("CLAUDE_PLUGIN_ROOT", 0):
        return "codex"
    is_foreign = event[:1].islower() or _NOT_CLAUDES & fields.keys()
    return "unknown" if is_foreign and "permission_mode" not in fields else "claude"


def module(name: str) -> ModuleType:
    """It has TITLE, `translate` and `encode`."""
    if name == "claude":
        return claude
    return __import__(f"recipes._runtime.agents.{name}", fromlist=["encode"])


def _copilot_or_unknown(fields: dict[str, object]) -> str:
    """VS Code's payloads look like Copilot CLI's, but have a call's id and always a transcript."""
    has_transcript = "transcript_path" in fields and not {"stop_reason", "trigger"} & fields.keys()
    is_other = has_transcript or {"tool_use_id", "hookEventName"} & fields.keys()
    return "unknown" if is_other and "COPILOT_PROJECT_DIR" not in os.environ else "copilot"
