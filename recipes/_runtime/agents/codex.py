"""Codex's payloads and answers. They resemble Claude Code's, but Codex rejects unknown fields."""

from __future__ import annotations

import os

from recipes._runtime.agents import claude, patch, shared
from recipes._runtime.terms import Decision, Facts, File, Json
from recipes._runtime.text import byte_length, cut

TITLE = "Codex"
# Codex drops the middle of a longer context.
MAX_CONTEXT_BYTES = 10_000
_TAKE_CONTEXT = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart")
_SAME = (
    *_TAKE_CONTEXT,
    *claude.STOPS,
    "PermissionRequest",
    "PreCompact",
    "PostCompact",
    "SessionEnd",
    "Interrupt",
)
# Its name for each of Claude Code's events that it has.
EVENTS = {**dict(zip(_SAME, _SAME)), "Notification": "PermissionRequest"}


def translate(event: str, payload: Json) -> tuple[Json, list[File]] | None:
    # The payload's cwd follows each call, but a hook starts where the conversation began.
    os.environ["CLAUDE_PROJECT_DIR"] = os.getcwd()
    payload = {**payload, "hook_event_name": event, "prompt_id": payload.get("turn_id")}
    if event == "Notification":
        message = f"{TITLE} needs your permission to use {payload.get('tool_name')}"
        return {**payload, "notification_type": "permission_prompt", "message": message}, []
    if payload.get("tool_name") == "apply_patch":
        given = payload.get("tool_input")
        return patch.translate(event, payload, isinstance(given, dict) and given.get("command"))
    return payload, []


def decode_result(event: str, payload: Json, facts: Facts) -> None:
    """Codex does not give a command's exit status."""
    facts.result, facts.can_replace_result = payload.get("tool_response"), True
    if facts.shell and isinstance(facts.result, str):
        facts.output = facts.result


def encode(event: str, decision: Decision, payload: Json) -> tuple[int, str, str]:
    answer = shared.blocking(event, decision, payload) or shared.replacing(decision)
    specific: Json = {}
    context = shared.context(decision) if event == "PostToolUse" else decision.context
    if context and event in _TAKE_CONTEXT:
        specific["additionalContext"] = cut(context, MAX_CONTEXT_BYTES, byte_length)
    if event == "PermissionRequest":
        specific.update(claude.permission_answer(Decision(decision.verdict, decision.reason)))
    elif event == "PreToolUse" and (reason := shared.denial(decision, TITLE)):
        specific.update(permissionDecision="deny", permissionDecisionReason=reason)
    elif event == "PreToolUse" and decision.updated_input is not None:
        # Codex takes a new input only with `allow`.
        specific.update(permissionDecision="allow", updatedInput=decision.updated_input)
    return shared.printed(event, answer, specific, decision.message)
