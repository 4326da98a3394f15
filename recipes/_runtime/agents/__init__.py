"""One module per agent. Only these know tool names, payload fields and where an answer goes.

Several agents read Claude Code's settings and plugins, so `identify` tells which started a hook.
"""

from __future__ import annotations

import os

from recipes._runtime import text
from recipes._runtime.agents import claude

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

NAMES = ("claude", "codex", "copilot", "gemini")
_NOT_CLAUDES = {"hookEventName", "sessionId", "toolName", "conversation_id"}
_GEMINIS_EVENTS = ("BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent")


def identify(payload: object) -> str:
    """One of NAMES, or else cursor or unknown. With no mark of another, it is Claude Code."""
    fields = payload if isinstance(payload, dict) else {}
    event = str(fields.get("hook_event_name"))
    if "cursor_version" in fields:
        return "cursor"
    # Outside a turn, only the name of its transcript tells Codex or Gemini CLI from the others.
    transcript = os.path.basename(str(fields.get("transcript_path")))
    is_codexs = {"turn_id", "model"} <= fields.keys() or transcript.startswith("rollout-")
    if is_codexs and "prompt_id" not in fields:
        return "codex"
    # Either field means Claude Code, so a field that it adds one day cannot switch the guard off.
    if not {"prompt_id", "permission_mode"} & fields.keys():
        if "timestamp" in fields:
            is_geminis = event in _GEMINIS_EVENTS or transcript.startswith("session-")
            return "gemini" if is_geminis else _copilot_or_unknown(fields)
        if event[:1].islower() or _NOT_CLAUDES & fields.keys():
            return "unknown"
    # Codex may keep no transcript. For a plugin it sets this variable, and Claude Code does not.
    plugin = os.environ.get("PLUGIN_ROOT")
    return "codex" if plugin and plugin == os.environ.get("CLAUDE_PLUGIN_ROOT") else "claude"


def module(name: str) -> ModuleType:
    """Return an agent's module, which has TITLE, `translate`, `decode_result` and `encode`."""
    if name == "claude":
        return claude
    return __import__(f"recipes._runtime.agents.{name}", fromlist=["encode"])


def context_length(name: str, context: str) -> int:
    """Return a text's length as an agent counts it against its limit on a hook's context."""
    return text.byte_length(context) if name == "codex" else text.length(context)


def _copilot_or_unknown(fields: dict[str, object]) -> str:
    """VS Code's payloads look like Copilot CLI's, but for a few fields."""
    if (
        "COPILOT_PROJECT_DIR" in os.environ
        or {"stop_reason", "custom_instructions"} & fields.keys()
    ):
        return "copilot"
    vs_codes = {"tool_use_id", "transcript_path", "hookEventName", "stop_hook_active"}
    return "unknown" if vs_codes & fields.keys() else "copilot"
