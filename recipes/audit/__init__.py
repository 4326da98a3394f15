"""Keeps a redacted trail of what happened, and refuses a change that switches hooks off."""

from __future__ import annotations

import time

from recipes._runtime import Decision, Event, Options, state
from recipes.audit import redaction, settings, trail

FORMAT = 1
# The payload's fields that a record keeps, under the same names.
_KEPT = (
    "cwd",
    "permission_mode",
    "agent_id",
    "agent_type",
    "tool_name",
    "tool_use_id",
    "tool_input",
    "duration_ms",
    "is_interrupt",
    "source",
    "file_path",
    "memory_type",
    "load_reason",
    "trigger_file_path",
    "parent_file_path",
    "reason",
)


def run(event: Event, options: Options) -> Decision | None:
    record = _record(event)
    decision = Decision()
    if event.name == "ConfigChange" and (how := settings.switches_hooks_off(event)):
        # The client applies managed settings whatever a hook says.
        refused = options.get("keep_hooks_on", True) and record.get("source") != "policy_settings"
        record.update(hooks_off=how, refused=refused)
        if refused:
            reason = f"hookgen: this change switches hooks off ({how}). See audit.keep_hooks_on."
            decision = Decision("block", reason, rule="hooks-off")
    problem = trail.add(event, options, record)
    # The client shows a message only for the tool events, so the others must not use it up.
    if problem and event.tool and state.first_time(event.session, problem):
        decision.message = f"hookgen: audit: {problem}"
    return decision


def _record(event: Event) -> dict[str, object]:
    fields = {name: event.payload[name] for name in _KEPT if name in event.payload}
    if isinstance(error := event.payload.get("error"), str):
        # The lines after the first are the command's output.
        fields["error"] = error.partition("\n")[0]
    redactor = redaction.Redactor(event.config.get("secrets", {}).get("patterns", {}))
    return {
        "v": FORMAT,
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "event": event.name,
        "session_id": event.session[:100],
        **{name: redactor.value(name, value) for name, value in fields.items()},
    }
