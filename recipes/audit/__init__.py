"""Keeps a redacted trail of what happened, and refuses a change that switches hooks off."""

from __future__ import annotations

import time

from recipes._runtime import Decision, Event, Options, state
from recipes.audit import fields, settings, trail

FORMAT = 1
# The trail's format is the payload's: these fields, and `tool_input`, under the same names.
_KEPT = (
    "cwd", "permission_mode", "agent_id", "agent_type", "tool_name", "tool_use_id", "duration_ms",
    "is_interrupt", "source", "file_path", "memory_type", "load_reason", "trigger_file_path",
    "parent_file_path", "reason",
)  # fmt: skip


def run(event: Event, options: Options) -> Decision | None:
    record = _record(event, options)
    decision = Decision()
    if event.name == "ConfigChange" and (how := settings.switches_hooks_off(event)):
        # The client applies managed settings whatever a hook says.
        refused = options["keep_hooks_on"] and event.subject != "policy_settings"
        record.update(hooks_off=how, refused=refused)
        if refused:
            reason = f"hookgen: this change switches hooks off ({how}). See audit.keep_hooks_on."
            decision = Decision("block", reason, rule="hooks-off")
    problem = trail.add(event, options, record)
    # The client shows a message only for the tool events, so the others must not use it up.
    if problem and event.kind and state.first_time(event.session, problem):
        decision.message = f"hookgen: audit: {problem}"
    return decision


def _record(event: Event, options: Options) -> dict[str, object]:
    redactor = fields.Redactor(event, keep_values=options["keep_values"])
    record: dict[str, object] = {
        "v": FORMAT,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "event": event.name,
        "session_id": event.session[:100],
        "agent": event.agent,
    }
    for name in _KEPT:
        if isinstance(value := event.payload.get(name), (str, int, float)):
            record[name] = redactor.text(value) if isinstance(value, str) else value
    if event.kind:
        record["tool_input"] = redactor.value("", event.tool_input)
    if event.error:
        # The lines after the first are the command's output.
        record["error"] = redactor.text(event.error.partition("\n")[0])
    return record
