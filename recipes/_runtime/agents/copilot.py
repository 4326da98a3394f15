"""Copilot CLI's payloads and answers, for hooks from Claude Code's settings or from a plugin."""

from __future__ import annotations

import json

from recipes._runtime.agents import claude, patch, shared
from recipes._runtime.terms import Decision, Facts, File, Json
from recipes._runtime.text import cut

TITLE = "Copilot CLI"
# Claude Code's name for each field of a tool's input.
FILE_FIELDS = {
    "path": "file_path",
    "file_text": "content",
    "old_str": "old_string",
    "new_str": "new_string",
}
_FIELDS = {**dict.fromkeys(("Read", "Write", "Edit"), FILE_FIELDS), "Grep": {"paths": "path"}}


def translate(event: str, payload: Json) -> tuple[Json, list[File]] | None:
    # This one event comes in another format, with other names for the tools.
    if event == "PermissionRequest":
        return None
    renamed = shared.renamed(payload, {"sessionId": "session_id", "tool_result": "tool_response"})
    ours = shared.with_turn(event, renamed)
    if ours is None:
        return None
    if ours.get("source") == "new":
        ours["source"] = "startup"
    tool, given = str(ours.get("tool_name")), ours.get("tool_input")
    if isinstance(given, str) and tool == "Edit":
        return patch.translate(event, ours, given)
    if not isinstance(given, dict):
        # Some of its tools take plain text.
        return {**ours, "tool_input": {"input": given} if isinstance(given, str) else given}, []
    ours["tool_input"] = given = shared.renamed(given, _FIELDS.get(tool, {}))
    if "-" in tool:
        ours["tool_name"] = "mcp__" + "__".join(tool.rsplit("-", 1))
    paths = given.get("path") if tool == "Grep" else None
    if not isinstance(paths, list):
        return ours, []
    cwd = str(ours.get("cwd"))
    return ours, [file for path in paths for file in claude.searched({**given, "path": path}, cwd)]


def decode_result(event: str, payload: Json, facts: Facts) -> None:
    response = payload.get("tool_response")
    facts.result = response.get("text_result_for_llm") if isinstance(response, dict) else None
    facts.can_replace_result = event == "PostToolUse"
    if event == "PostToolUseFailure":
        facts.result, facts.failed = facts.error, True
    elif facts.shell and isinstance(facts.result, str):
        # The last line is `<shellId: 0 completed with exit code 1>`, or says that it still runs.
        facts.output, _, last_line = facts.result.rpartition("\n")
        _, has_ended, status = last_line.partition(" with exit code ")
        facts.runs_in_background = not has_ended
        facts.failed = status != "0>" if has_ended else None


def encode(event: str, decision: Decision, payload: Json) -> tuple[int, str, str]:
    answer = shared.blocking(event, decision, payload)
    specific: Json = {}
    if event == "PreToolUse":
        specific = claude.tool_answer(decision)
        if "updatedInput" in specific:
            names = _FIELDS.get(str(payload.get("tool_name")), {})
            specific["updatedInput"] = shared.restored(specific["updatedInput"], names)
        if decision.context:
            specific["additionalContext"] = cut(decision.context)
    elif not answer and (context := shared.context(decision)):
        answer = {"additionalContext": cut(context)}
    if decision.updated_result is not None:
        result = {"resultType": "success", "textResultForLlm": decision.updated_result}
        answer["modifiedResult"] = result
    # Copilot CLI does not show a `systemMessage`, but does show a line of progress.
    _, output, _ = shared.printed(event, answer, specific, "")
    if decision.message:
        output = json.dumps({"type": "progress", "message": cut(decision.message)}) + "\n" + output
    return 0, output, ""
