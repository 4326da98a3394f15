"""The client's hook events, and what each one takes."""

from dataclasses import dataclass
from typing import Literal, get_args

HandlerType = Literal["command", "http", "mcp_tool", "prompt", "agent"]
HANDLER_TYPES: tuple[str, ...] = get_args(HandlerType)
_WITHOUT_MODEL = ("command", "http", "mcp_tool")
_AT_START = ("command", "mcp_tool")


@dataclass(frozen=True)
class EventKind:
    handler_types: tuple[str, ...]
    # What a matcher is compared with: a tool's name, one of `values`, or a name of the user's.
    matches: Literal["tool", "value", "name"] | None = None
    values: tuple[str, ...] = ()
    # Whether exit 2 stops what was about to happen.
    can_block: bool = False

    @property
    def takes_matcher(self) -> bool:
        return self.matches is not None


def _one_of(
    values: str, types: tuple[str, ...] = _WITHOUT_MODEL, blocks: bool = False
) -> EventKind:
    return EventKind(types, "value", tuple(values.split()), blocks)


EVENTS: dict[str, EventKind] = {
    "SessionStart": _one_of("startup resume clear compact fork", _AT_START),
    "Setup": _one_of("init maintenance", _AT_START),
    "UserPromptSubmit": EventKind(HANDLER_TYPES, can_block=True),
    "UserPromptExpansion": EventKind(HANDLER_TYPES, "name", can_block=True),
    "PreToolUse": EventKind(HANDLER_TYPES, "tool", can_block=True),
    "PreSkillShellCommand": EventKind(_WITHOUT_MODEL, "tool", can_block=True),
    "PermissionRequest": EventKind(HANDLER_TYPES, "tool"),
    "PermissionDenied": EventKind(HANDLER_TYPES, "tool"),
    "PostToolUse": EventKind(HANDLER_TYPES, "tool"),
    "PostToolUseFailure": EventKind(HANDLER_TYPES, "tool"),
    "PostToolBatch": EventKind(HANDLER_TYPES, can_block=True),
    "Notification": _one_of(
        "permission_prompt idle_prompt auth_success elicitation_dialog elicitation_url_dialog "
        "elicitation_complete elicitation_response agent_needs_input agent_completed"
    ),
    "MessageDisplay": EventKind(_WITHOUT_MODEL),
    "SubagentStart": EventKind(_WITHOUT_MODEL, "name"),
    "SubagentStop": EventKind(HANDLER_TYPES, "name", can_block=True),
    "TaskCreated": EventKind(HANDLER_TYPES, can_block=True),
    "TaskCompleted": EventKind(HANDLER_TYPES, can_block=True),
    "Stop": EventKind(HANDLER_TYPES, can_block=True),
    "Interrupt": EventKind(_WITHOUT_MODEL),
    "StopFailure": _one_of(
        "rate_limit overloaded authentication_failed oauth_org_not_allowed billing_error "
        "invalid_request model_not_found server_error max_output_tokens unknown"
    ),
    "TeammateIdle": EventKind(HANDLER_TYPES, can_block=True),
    "InstructionsLoaded": _one_of("session_start nested_traversal path_glob_match include compact"),
    "ConfigChange": _one_of(
        "user_settings project_settings local_settings policy_settings skills", blocks=True
    ),
    "CwdChanged": EventKind(_WITHOUT_MODEL),
    "DirectoryAdded": _one_of("slash_command register_repo_root"),
    "FileChanged": EventKind(_WITHOUT_MODEL, "name"),
    "WorktreeCreate": EventKind(_WITHOUT_MODEL, can_block=True),
    "WorktreeRemove": EventKind(_WITHOUT_MODEL),
    "PreCompact": _one_of("manual auto", blocks=True),
    "PostCompact": _one_of("manual auto"),
    "Elicitation": EventKind(_WITHOUT_MODEL, "name", can_block=True),
    "ElicitationResult": EventKind(_WITHOUT_MODEL, "name", can_block=True),
    "SessionEnd": _one_of("clear resume logout prompt_input_exit other"),
}
# The client accepts these too, but does not document what they take.
UNDOCUMENTED_EVENTS = ("PreModelSwitch", "PostModelSwitch")


def takes_exit_2(event: str) -> bool:
    """Return True if exit 2 has an effect. After a tool call, it shows Claude the hook's stderr."""
    return event not in EVENTS or EVENTS[event].can_block or event.startswith("PostToolUse")
