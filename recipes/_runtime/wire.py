"""The client's wire format: the only place that knows where each field of an answer goes."""

from __future__ import annotations

import json

from recipes._runtime.decision import Decision

# The client replaces a longer text by a short preview.
MAX_CHARACTERS = 10_000
_STOPS = ("Stop", "SubagentStop")
_BLOCKED_BY_EXIT_STATUS = ("TeammateIdle", "TaskCompleted")


def encode(event: str, decision: Decision, *, rewake: bool = False) -> tuple[int, str, str]:
    """The exit status, stdout and stderr that carry a decision."""
    refused = decision.verdict in ("deny", "block")
    if refused and (rewake or event in _BLOCKED_BY_EXIT_STATUS):
        # The client takes that phrase to mean that the hook's script is missing, and drops it all.
        return 2, "", _cut(decision.reason).replace("No such file", "No-such-file")
    if event == "WorktreeCreate":
        return 0, str(decision.output.get("worktreePath", "")), decision.message
    answer: dict[str, object] = {}
    specific = dict(decision.output)
    context = decision.context
    if event == "PreToolUse":
        specific.update(_tool_answer(decision, refused))
    elif event == "PermissionRequest":
        specific.update(_permission_answer(decision, refused))
    elif refused and event in _STOPS:
        # Context sends Claude back just as a block does, but is not shown as a hook error.
        context = f"{decision.reason}\n\n{context}".strip() or "A hook asked for more work."
    elif refused:
        answer.update(decision="block", reason=_cut(decision.reason))
    if context:
        specific["additionalContext"] = _cut(context)
    if specific:
        answer["hookSpecificOutput"] = {"hookEventName": event, **specific}
    if decision.message:
        answer["systemMessage"] = _cut(decision.message)
    if decision.terminal:
        answer["terminalSequence"] = decision.terminal
    return 0, json.dumps(answer) if answer else "", ""


def _tool_answer(decision: Decision, refused: bool) -> dict[str, object]:
    fields: dict[str, object] = {}
    if decision.verdict:
        fields["permissionDecision"] = "deny" if refused else decision.verdict
        fields["permissionDecisionReason"] = _cut(decision.reason)
    if decision.updated_input is not None and not refused:
        fields["updatedInput"] = decision.updated_input
    return fields


def _permission_answer(decision: Decision, refused: bool) -> dict[str, object]:
    if refused:
        return {"decision": {"behavior": "deny", "message": _cut(decision.reason)}}
    if decision.verdict != "allow":
        return {}
    changed = {} if decision.updated_input is None else {"updatedInput": decision.updated_input}
    return {"decision": {"behavior": "allow", **changed}}


def length(text: str) -> int:
    """A text's length as the client counts it, in UTF-16 units: an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _cut(text: str) -> str:
    if text.isascii() and len(text) < MAX_CHARACTERS:
        return text
    units = text.encode("utf-16-le", "replace")
    if len(units) // 2 < MAX_CHARACTERS:
        return units.decode("utf-16-le")
    return units[: 2 * (MAX_CHARACTERS - 50)].decode("utf-16-le", "ignore") + "\n[cut to fit]"
