"""Gemini CLI's payloads and answers."""

from __future__ import annotations

import os

from recipes._runtime.agents import shared
from recipes._runtime.terms import Decision, Facts, File, Json
from recipes._runtime.text import cut

TITLE = "Gemini CLI"
# Its name for each of Claude Code's events that it has.
EVENTS = {
    "SessionStart": "SessionStart",
    "SessionEnd": "SessionEnd",
    "Notification": "Notification",
    "UserPromptSubmit": "BeforeAgent",
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "Stop": "AfterAgent",
}
# Claude Code's name for each of its tools, and for each field of their input.
TOOLS = {
    "run_shell_command": "Bash",
    "read_file": "Read",
    "write_file": "Write",
    "replace": "Edit",
    "grep_search": "Grep",
    "glob": "Glob",
    "web_fetch": "WebFetch",
    "google_web_search": "WebSearch",
}
_FIELDS = {
    "allow_multiple": "replace_all",
    "dir_path": "path",
    "include_pattern": "glob",
    "is_background": "run_in_background",
}
_TAKE_CONTEXT = ("SessionStart", "UserPromptSubmit", "PostToolUse")


def translate(event: str, payload: Json) -> tuple[Json, list[File]] | None:
    ours = shared.renamed(payload, {"prompt_response": "last_assistant_message"})
    ours["hook_event_name"] = event
    if payload.get("notification_type") == "ToolPermission":
        ours["notification_type"] = "permission_prompt"
    if isinstance(payload.get("tool_input"), dict):
        ours.update(_call(payload))
    in_turn = shared.with_turn(event, ours)
    return (in_turn, []) if in_turn else None


def _call(payload: Json) -> Json:
    tool, mcp = str(payload.get("tool_name")), payload.get("mcp_context")
    if isinstance(mcp, dict):
        return {"tool_name": f"mcp__{mcp.get('server_name')}__{mcp.get('tool_name')}"}
    if tool not in TOOLS:
        return {}
    given, cwd = shared.renamed(payload["tool_input"], _FIELDS), str(payload.get("cwd") or "")
    if isinstance(given.get("file_path"), str):
        given["file_path"] = os.path.join(cwd, given["file_path"])
    if TOOLS[tool] == "Grep" and not given.get("names_only"):
        given["output_mode"] = "content"
    if TOOLS[tool] == "Bash" and given.get("path"):
        cwd = os.path.normpath(os.path.join(cwd, str(given["path"])))
    return {"tool_name": TOOLS[tool], "tool_input": given, "cwd": cwd}


def decode_result(event: str, payload: Json, facts: Facts) -> None:
    response = payload.get("tool_response")
    if not isinstance(response, dict):
        return
    facts.result, facts.can_replace_result = response.get("llmContent"), True
    shown = response.get("returnDisplay")
    before = shown.get("originalContent") if isinstance(shown, dict) else None
    if facts.written and before and isinstance(before, str):
        facts.written[0].before = before
    if facts.shell and isinstance(facts.result, str):
        # After the output come lines such as `Exit Code: 1`, which a success leaves out.
        text, has_ended, _ = facts.result.rpartition("\nProcess Group PGID: ")
        facts.output = text.partition("Output: ")[2]
        if has_ended and not facts.runs_in_background:
            facts.failed = any(f"\n{word}: " in text for word in ("Exit Code", "Signal", "Error"))


def encode(event: str, decision: Decision, payload: Json) -> tuple[int, str, str]:
    answer = shared.blocking(event, decision, payload) or shared.replacing(decision)
    specific: Json = {}
    context = shared.context(decision) if event == "PostToolUse" else decision.context
    if context and event in _TAKE_CONTEXT:
        specific["additionalContext"] = cut(context)
    if decision.updated_result is not None and context:
        # Gemini CLI drops the context that comes with a new result.
        answer["reason"] += "\n\n" + specific.pop("additionalContext")
    # Gemini CLI's undocumented `ask` silently ends a run that has no terminal, so deny instead.
    if event == "PreToolUse" and (reason := shared.denial(decision, TITLE)):
        answer = {"decision": "deny", "reason": reason}
    elif event == "PreToolUse" and decision.updated_input is not None:
        names = _FIELDS if payload.get("tool_name") in TOOLS else {}
        specific["tool_input"] = shared.restored(decision.updated_input, names)
    return shared.printed(EVENTS.get(event, event), answer, specific, decision.message)
