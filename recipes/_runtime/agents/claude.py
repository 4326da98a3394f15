"""Claude Code's payloads and answers."""

from __future__ import annotations

import json
import os
import re

from recipes._runtime.terms import BackgroundTask, BadInput, Decision, Facts, File, Json, native
from recipes._runtime.text import cut

TITLE = "Claude Code"
# How a handler of hookgen's begins.
SHELL_FORM_MARK = ": hookgen; "
# Each shell tool with its language, and each file tool with what it does.
SHELL_TOOLS = {"Bash": "bash", "Monitor": "bash", "PowerShell": "powershell"}
FILE_TOOLS = {"Read": "read", "Write": "write", "Edit": "edit", "NotebookEdit": "edit"}
# The payload field that an event's matcher looks at, where it is not the tool's name.
MATCHED_FIELD = {
    "SessionStart": "source",
    "ConfigChange": "source",
    "DirectoryAdded": "source",
    "Notification": "notification_type",
    "Setup": "trigger",
    "PreCompact": "trigger",
    "PostCompact": "trigger",
    "SessionEnd": "reason",
    "SubagentStart": "agent_type",
    "SubagentStop": "agent_type",
    "StopFailure": "error",
    "InstructionsLoaded": "load_reason",
    "UserPromptExpansion": "command_name",
    "Elicitation": "mcp_server_name",
    "ElicitationResult": "mcp_server_name",
}
# Each fact that is one field of the payload.
_TEXTS = {
    "session": "session_id",
    "cwd": "cwd",
    "turn": "prompt_id",
    "call_id": "tool_use_id",
    "subagent": "agent_id",
    "subagent_type": "agent_type",
    "prompt": "prompt",
    "message": "message",
    "error": "error",
    "transcript": "transcript_path",
    "summary": "compact_summary",
    "new_cwd": "new_cwd",
    "loaded_file": "file_path",
    "slash_command": "command_name",
    "slash_arguments": "command_args",
}
_CHECKED = {
    **dict.fromkeys(("cwd", "session_id", "prompt_id", "prompt", "message", "tool_name"), str),
    "tool_input": dict,
    "stop_hook_active": bool,
}
# The fields that hold what the user or the model wrote, which no log may repeat.
PRIVATE_FIELDS = ("tool_input", "tool_response", "prompt", "last_assistant_message")
_PATH_FIELDS = ("file_path", "notebook_path")
_TASKS_THAT_EDIT = ("subagent", "workflow", "teammate")
_REPORTED_TASK = r"<task-notification>\s*<task-id>([^<]+)</task-id>"
REFUSALS = ("deny", "block")
STOPS = ("Stop", "SubagentStop")
# A skill's inline command fires an event of its own. Recipes see it as any other shell call.
SEEN_AS = {"PreSkillShellCommand": "PreToolUse"}
_BLOCKED_BY_EXIT_STATUS = ("TeammateIdle", "TaskCompleted")


def started_in() -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR", "")


def starts_hookgen(handlers: object) -> bool:
    """Whether a handler, or any in a part of the settings, starts hookgen's recipes."""
    return f'"{SHELL_FORM_MARK}' in json.dumps(handlers)


def translate(event: str, payload: Json) -> tuple[Json, list[File]] | None:
    """Every agent's module has this. None means that the recipes have nothing to do.

    Returns the payload in Claude Code's terms, and the files of a call that those cannot express.
    """
    return payload, []


def decode(event: str, payload: Json, facts: Facts) -> tuple[str, Json]:
    """Fill in the facts, all but the tool call's, and return that tool's name and input."""
    _check(event, payload)
    for fact, field in _TEXTS.items():
        setattr(facts, fact, _text(payload, field))
    facts.cwd = native(facts.cwd)
    facts.subject = _text(payload, MATCHED_FIELD.get(event, "tool_name"))
    facts.planning = payload.get("permission_mode") == "plan"
    facts.is_wake_up = facts.prompt.lstrip().startswith("<task-notification>")
    facts.is_idle = payload.get("notification_type") == "idle_prompt"
    facts.sent_back = bool(payload.get("stop_hook_active"))
    tasks = payload.get("background_tasks")
    tasks = tasks if isinstance(tasks, list) else []
    facts.background = [_task(task) for task in tasks]
    if facts.is_wake_up:
        facts.reported_tasks = re.findall(_REPORTED_TASK, facts.prompt)
    return _text(payload, "tool_name"), payload.get("tool_input") or {}


def _task(fields: object) -> BackgroundTask:
    kind = _text(fields, "type")
    kind = "agent" if kind in _TASKS_THAT_EDIT else kind
    return BackgroundTask(_text(fields, "id"), kind, _text(fields, "command"))


def decode_call(tool: str, given: Json, payload: Json, facts: Facts) -> None:
    """Fill in the facts of a tool call with this input."""
    facts.shell = SHELL_TOOLS.get(tool, "")
    facts.command = str(given.get("command") or "") if facts.shell else ""
    response = payload.get("tool_response")
    if _text(response, "status") == "async_launched" or tool in SHELL_TOOLS:
        facts.task_id = _text(response, "backgroundTaskId", "agentId", "taskId")
    is_asked_for = tool == "Monitor" or given.get("run_in_background")
    facts.runs_in_background = bool(is_asked_for or facts.task_id)
    facts.discards_worktree = tool == "ExitWorktree" and _discards(given)
    facts.unsandboxed = bool(given.get("dangerouslyDisableSandbox"))
    facts.files = searched(given, facts.cwd) if tool == "Grep" else []
    if path := _text(given, *_PATH_FIELDS):
        file = File(_absolute(path, facts.cwd), FILE_TOOLS.get(tool, ""))
        if file.action == "write":
            file.content = _text(given, "content")
        elif "new_string" in given or "new_source" in given:
            new = _text(given, "new_string", "new_source")
            file.edits = [(_text(given, "old_string"), new, bool(given.get("replace_all")))]
        if isinstance(response, dict):
            before = response.get("originalFile", response.get("original_file"))
            file.before = before if isinstance(before, str) else None
        facts.files.append(file)
    if facts.shell:
        facts.kind = "shell"
    elif tool.startswith("mcp__"):
        facts.kind, facts.arguments = "mcp", given
        facts.server, _, facts.action = tool.removeprefix("mcp__").partition("__")
    elif facts.files or tool == "Grep":
        facts.kind = "file"
    elif tool:
        facts.kind = "other"


def _discards(given: Json) -> bool:
    return given.get("action") == "remove" and bool(given.get("discard_changes"))


def decode_result(event: str, payload: Json, facts: Facts) -> None:
    """Fill in the facts of a finished call. Every agent's module has this."""
    response = payload.get("tool_response")
    # The client ignores a new result for a call that failed.
    facts.can_replace_result = event == "PostToolUse"
    if isinstance(payload.get("duration_ms"), (int, float)):
        facts.seconds = payload["duration_ms"] / 1000
    if event == "PostToolUseFailure":
        facts.result, facts.failed = facts.error, True
        if facts.shell:
            has_status = facts.error.startswith("Exit code ")
            facts.output = facts.error.partition("\n")[2] if has_status else facts.error
        return
    # After an edit the model reads only that it worked, although the payload has the whole file.
    facts.result = None if facts.written else response
    if facts.shell and isinstance(response, dict):
        facts.output_file = _text(response, "persistedOutputPath")
        streams = (_text(response, "stdout"), _text(response, "stderr"))
        facts.output = "\n".join(text for text in streams if text)
        if not facts.runs_in_background:
            # The client counts status 1 of grep, diff and test as a success, and explains it.
            explained = response.get("returnCodeInterpretation")
            facts.failed = bool(explained or response.get("interrupted"))


def calls(file: File) -> list[tuple[str, Json]]:
    """The tools, each with its input, by which Claude Code would do this to a file."""
    if file.action == "write":
        return [("Write", {"file_path": file.path, "content": file.content})]
    if file.action == "search":
        return [("Grep", {"path": file.path, "glob": file.glob, "output_mode": "content"})]
    if file.action == "delete":
        import shlex

        return [("Bash", {"command": f"rm {shlex.quote(file.path)}"})]
    return [
        ("Edit", {"file_path": file.path, "old_string": old, "new_string": new})
        for old, new, _ in file.edits
    ]


def with_command(given: Json, line: str) -> Json:
    return {**given, "command": line}


def exact_names(matcher: str) -> list[str] | None:
    """The names in a matcher, or None for one that is a regular expression."""
    if not all(character.isalnum() or character in "_- ,|" for character in matcher):
        return None
    return [name.strip() for name in matcher.replace(",", "|").split("|")]


def matches(matcher: str, subject: str) -> bool:
    """Whether a handler's matcher selects an event with this subject."""
    if matcher in ("", "*") or subject in matcher.split("|"):
        return True
    names = exact_names(matcher)
    if names is not None:
        return subject in names
    # Most patterns, such as `Bash|mcp__.*`, are this simple, and compiling one is slow.
    words = [word.removesuffix(".*") for word in matcher.split("|")]
    if all(word.isidentifier() for word in words):
        return any(word in subject for word in words)
    return re.search(matcher, subject) is not None


def _text(fields: object, *names: str) -> str:
    """The first of these fields that holds some text."""
    values = [fields.get(name) for name in names] if isinstance(fields, dict) else []
    return next((value for value in values if value and isinstance(value, str)), "")


def _absolute(path: str, cwd: str) -> str:
    return os.path.join(cwd, native(os.path.expanduser(path)))


def searched(given: Json, cwd: str) -> list[File]:
    """Return what a search shows lines of. Without `output_mode`, Grep lists names only."""
    if given.get("output_mode") != "content":
        return []
    file = File(_absolute(_text(given, "path") or ".", cwd), "search")
    file.glob = _text(given, "glob")
    return [file]


def _check(event: str, payload: Json) -> None:
    if not isinstance(payload, dict):
        raise BadInput("the input is not a JSON object")
    for field, kind in _CHECKED.items():
        if payload.get(field) is not None and not isinstance(payload[field], kind):
            raise BadInput(f"the input's {field} has the wrong type")
    if "\0" in (payload.get("cwd") or ""):
        raise BadInput("the input's cwd is not a path")
    if event != "PreToolUse":
        return
    tool, given = payload.get("tool_name"), payload.get("tool_input")
    if not tool or given is None:
        raise BadInput("the input has no tool_name or no tool_input")
    needed: tuple[str, ...] = _PATH_FIELDS if tool in FILE_TOOLS else ()
    # Monitor can also watch a socket.
    if tool in SHELL_TOOLS and (tool != "Monitor" or "command" in given):
        needed = ("command",)
    if needed and not any(isinstance(given.get(field), str) for field in needed):
        raise BadInput(f"the input has no {needed[0]} in its tool_input")


def encode(event: str, decision: Decision, payload: object = None) -> tuple[int, str, str]:
    """Every agent's module has this: the exit status, stdout and stderr that carry a decision."""
    refused = decision.verdict in REFUSALS
    if refused and event in _BLOCKED_BY_EXIT_STATUS:
        return by_exit_status(decision)
    if event == "WorktreeCreate":
        return 0, str(decision.output.get("worktreePath", "")), decision.message
    answer: dict[str, object] = {}
    specific = dict(decision.output)
    context = decision.context
    if SEEN_AS.get(event, event) == "PreToolUse":
        specific.update(tool_answer(decision))
    elif event == "PermissionRequest":
        specific.update(permission_answer(decision))
    elif refused and event in STOPS:
        # Context sends Claude back just as a block does, but is not shown as a hook error.
        context = f"{decision.reason}\n\n{context}".strip() or "A hook asked for more work."
    elif refused:
        answer.update(decision="block", reason=cut(decision.reason))
    if decision.updated_result is not None and event == "PostToolUse":
        specific["updatedToolOutput"] = decision.updated_result
    if context:
        specific["additionalContext"] = cut(context)
    if specific:
        answer["hookSpecificOutput"] = {"hookEventName": event, **specific}
    if decision.message:
        answer["systemMessage"] = cut(decision.message)
    if decision.terminal:
        answer["terminalSequence"] = decision.terminal
    return 0, json.dumps(answer) if answer else "", ""


def by_exit_status(refusal: Decision) -> tuple[int, str, str]:
    # With that phrase in stderr, the client assumes a missing script and ignores the refusal.
    return 2, "", cut(refusal.reason).replace("No such file", "No-such-file")


def tool_answer(decision: Decision) -> Json:
    refused = decision.verdict in REFUSALS
    fields: dict[str, object] = {}
    if decision.verdict:
        fields["permissionDecision"] = "deny" if refused else decision.verdict
        fields["permissionDecisionReason"] = cut(decision.reason)
    if decision.updated_input is not None and not refused:
        fields["updatedInput"] = decision.updated_input
    return fields


def permission_answer(decision: Decision) -> dict[str, object]:
    if decision.verdict in REFUSALS:
        return {"decision": {"behavior": "deny", "message": cut(decision.reason)}}
    if decision.verdict != "allow":
        return {}
    changed = {} if decision.updated_input is None else {"updatedInput": decision.updated_input}
    return {"decision": {"behavior": "allow", **changed}}
