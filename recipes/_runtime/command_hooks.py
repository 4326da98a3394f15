"""Runs a shell line as Claude Code runs a command hook, and reads such a hook's answer."""

from __future__ import annotations

import json

from recipes._runtime import Decision, Event, Json, text
from recipes._runtime.agents import claude

_ABOUT_A_CALL = ("PreToolUse", "PermissionRequest")
_TAKE_PLAIN_TEXT = ("SessionStart", "UserPromptSubmit", "UserPromptExpansion")
_VERDICTS = ("allow", "deny", "ask", "defer")


def run_command(event: Event, line: str, timeout: float, *, can_block: bool = True) -> Decision:
    """Run `line` in the project with the payload on stdin, and return what it answers."""
    from recipes._runtime import process

    payload = {**event.payload, "tool_input": event.tool_input} if event.tool else event.payload
    env = {"CLAUDE_PROJECT_DIR": event.project}
    done = process.run(line, event.project, timeout, stdin=json.dumps(payload).encode(), env=env)
    errors = text.decode(done.stderr).strip()
    if done.status is None:
        cause = f"no answer in {timeout:g} seconds"
    elif decision := decision_of(event.name, done.status, done.stdout, errors, can_block):
        return decision
    else:
        cause = f"exit {done.status}"
    # Keep the command's output out of the log: it may hold a secret.
    message = f"hookgen: a command of yours failed at {event.name} ({cause}). {errors[-500:]}"
    return Decision(message=message.strip(), details={"error": cause})


def decision_of(
    event: str, status: int, stdout: bytes, errors: str, can_block: bool
) -> Decision | None:
    """Return what the client makes of a hook's exit status and output, or None for a failure."""
    refusal = "deny" if event in _ABOUT_A_CALL else "block"
    if status == 2:
        return Decision(refusal, errors) if can_block else None
    answer = json_object(stdout)
    if not answer:
        context = text.decode(stdout).strip() if event in _TAKE_PLAIN_TEXT else ""
        return Decision(context=context) if status == 0 else None
    specific = as_object(answer.get("hookSpecificOutput"))
    if specific.get("hookEventName") != event:
        specific = {}
    of_request = as_object(specific.get("decision"))
    verdict = specific.get("permissionDecision") or of_request.get("behavior")
    reason = specific.get("permissionDecisionReason") or of_request.get("message")
    context = str(specific.get("additionalContext") or "")
    if verdict not in _VERDICTS:
        verdict, reason = "", answer.get("reason") or answer.get("stopReason")
        is_refused = answer.get("decision") == "block" or answer.get("continue") is False
        if is_refused or (context and event in claude.STOPS):
            verdict = refusal
        elif event == "PreToolUse" and answer.get("decision") == "approve":
            verdict = "allow"
    return Decision(
        str(verdict),
        str(reason or ""),
        context=context,
        message=str(answer.get("systemMessage") or ""),
        updated_input=as_object(specific.get("updatedInput")) or None,
    )


def json_object(raw: bytes) -> Json:
    """Return the JSON object in `raw`, or an empty one."""
    try:
        return as_object(json.loads(raw))
    except (ValueError, RecursionError):
        return {}


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}
