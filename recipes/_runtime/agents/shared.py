"""What the agents other than Claude Code have in common."""

from __future__ import annotations

import json

from recipes._runtime import state
from recipes._runtime.agents.claude import REFUSALS, STOPS
from recipes._runtime.terms import Decision, Json
from recipes._runtime.text import cut


def renamed(fields: Json, names: dict[str, str]) -> Json:
    return {names.get(name, name): value for name, value in fields.items()}


def restored(fields: Json, names: dict[str, str]) -> Json:
    """Undoes `renamed`."""
    return renamed(fields, {ours: theirs for theirs, ours in names.items()})


def with_turn(event: str, payload: Json) -> Json | None:
    """Adds the id of the turn, for an agent that has none.

    Such an agent passes a stop hook's reason on as a prompt. That begins no turn, and gives None.
    """
    session, now = str(payload.get("session_id")), str(payload.get("timestamp"))
    file = state.path(session, "agent-turn.json")
    if event != "UserPromptSubmit":
        return {**payload, "prompt_id": state.read(file)}
    reason, taken_at = state.read(_reason_file(payload)) or ("", "")
    if reason and reason in str(payload.get("prompt")) and taken_at in ("", now):
        # Another installation gets the same prompt, but the user may paste that text later.
        state.write(_reason_file(payload), [reason, now])
        return None
    state.write(file, now)
    return {**payload, "prompt_id": now}


def blocking(event: str, decision: Decision, payload: Json) -> Json:
    """The fields that refuse a prompt, or send the agent back at a stop. Empty for neither."""
    if event in STOPS and (decision.context or decision.verdict in REFUSALS):
        reason = cut(context(decision)) or "A hook asked for more work."
        state.write(_reason_file(payload), [reason[:200].strip(), ""])
        return {"decision": "block", "reason": reason}
    if event == "UserPromptSubmit" and decision.verdict in REFUSALS:
        return {"decision": "block", "reason": cut(decision.reason) or "A hook refused the prompt."}
    return {}


def replacing(decision: Decision) -> Json:
    """The fields that replace a call's result in Codex and Gemini CLI: a block, and its reason."""
    result = decision.updated_result
    if result is None:
        return {}
    return {
        "decision": "block",
        "reason": result if isinstance(result, str) else json.dumps(result),
    }


def context(decision: Decision) -> str:
    """Return the context after a refusal's reason. A real block would replace a call's result."""
    reason = decision.reason if decision.verdict in REFUSALS else ""
    return f"{reason}\n\n{decision.context}".strip()


def denial(decision: Decision, title: str) -> str:
    """The reason to deny a call, for an agent in which a hook cannot ask. Empty to let it run."""
    if decision.verdict in REFUSALS:
        return cut(decision.reason) or "A hook refused the call."
    if decision.verdict not in ("ask", "defer"):
        return ""
    return (
        f"{cut(decision.reason, 9000)}\nThis needs the user's approval, which a hook cannot ask "
        f"for in {title}. Do not work around it. Tell the user, who can do it themselves."
    )


def printed(event: str, answer: Json, specific: Json, message: str) -> tuple[int, str, str]:
    if specific:
        answer = {**answer, "hookSpecificOutput": {"hookEventName": event, **specific}}
    if message:
        answer = {**answer, "systemMessage": cut(message)}
    return 0, json.dumps(answer) if answer else "", ""


def _reason_file(payload: Json) -> str:
    return state.path(str(payload.get("session_id")), "agent-sent-back.json")
