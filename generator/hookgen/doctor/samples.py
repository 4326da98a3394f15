"""Made-up events for trying other people's hooks."""

from pathlib import Path

from hookgen.agents.agent import Json
from hookgen.agents.events import EVENTS
from hookgen.doctor.hook import Hook
from recipes._runtime.agents.claude import MATCHED_FIELD

# The calls that guards look for name nothing that exists, in case a hook runs what it is sent.
_NOWHERE = "hookgen-doctor-nowhere"
_FIELDS: dict[str, Json] = {
    "UserPromptSubmit": {"prompt": "Say hello."},
    "Stop": {"stop_hook_active": False, "last_assistant_message": "Done."},
    "SubagentStop": {"stop_hook_active": False, "agent_type": "Explore"},
}
# Each of these also gets the field that its matcher looks at.
_MATCHED_EVENTS: dict[str, Json] = {
    "SessionStart": {},
    "SessionEnd": {},
    "PreCompact": {"custom_instructions": ""},
    "Notification": {"message": "A test by hookgen doctor"},
}


def for_hook(hook: Hook, project: Path) -> list[Json]:
    """An ordinary event first, then any that a guard should refuse. Empty for other events."""
    common = {
        "session_id": "hookgen-doctor",
        "transcript_path": str(project / _NOWHERE / "transcript.jsonl"),
        "cwd": str(project),
        "permission_mode": "default",
        "hook_event_name": hook.event,
    }
    return [{**common, **fields} for fields in _fields(hook, project)]


def _fields(hook: Hook, project: Path) -> list[Json]:
    if hook.event in _FIELDS:
        return [_FIELDS[hook.event]]
    if hook.event in _MATCHED_EVENTS:
        field, rest = MATCHED_FIELD[hook.event], _MATCHED_EVENTS[hook.event]
        values = filter(hook.matches, EVENTS[hook.event].values)
        return [{field: value, **rest} for value in values][:1]
    if hook.event not in ("PreToolUse", "PermissionRequest", "PostToolUse"):
        return []
    result: Json = {"tool_response": {}} if hook.event == "PostToolUse" else {}
    calls = [
        {"tool_name": tool, "tool_input": tool_input, "tool_use_id": "toolu_doctor", **result}
        for tool, tool_input in _calls(project)
        if hook.matches(tool)
    ]
    return calls[:1] if result else calls


def _calls(project: Path) -> list[tuple[str, Json]]:
    files = [str(project / _NOWHERE / name) for name in ("notes.txt", ".env")]
    return [
        ("Bash", {"command": "echo hello"}),
        *(("Write", {"file_path": file, "content": "A=1\n"}) for file in files),
        *(("Edit", {"file_path": file, "old_string": "1", "new_string": "2"}) for file in files),
        *(("Read", {"file_path": file}) for file in files),
        ("Bash", {"command": f"rm -rf /{_NOWHERE}"}),
        ("Bash", {"command": f"git push --force {_NOWHERE} main"}),
    ]
