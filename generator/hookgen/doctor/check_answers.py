"""Runs other people's command hooks on made-up events, and judges what they answer."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from hookgen import process
from hookgen.agents.agent import Json
from hookgen.agents.claude import AGENT as CLAUDE
from hookgen.agents.events import EVENTS
from hookgen.doctor.findings import Fault, dig
from hookgen.doctor.hooks import Hook
from hookgen.doctor.lines import PLACEHOLDER, HookLine
from hookgen.history import trace
from recipes._runtime.agents.claude import MATCHED_FIELD
from recipes._runtime.command_hooks import json_object
from recipes._runtime.process import shell

MAX_SECONDS = 20
# The dangerous samples name only things that do not exist, in case a hook runs its input.
_NOWHERE = "hookgen-doctor-nowhere"
_FIELDS: dict[str, Json] = {
    "UserPromptSubmit": {"prompt": "Say hello."},
    "Stop": {"stop_hook_active": False, "last_assistant_message": "Done."},
    "SubagentStop": {"stop_hook_active": False, "agent_type": "Explore"},
    "SessionStart": {},
    "SessionEnd": {},
    "PreCompact": {"custom_instructions": ""},
    "Notification": {"message": "A test by hookgen doctor"},
}
_NESTED_ONLY = ("permissionDecision", "updatedInput", "additionalContext")
_ANSWER = re.compile(
    r'\{\s*"(hookSpecificOutput|decision|continue|systemMessage|permissionDecision|reason)"'
)
_REFUSAL = re.compile(r"(?i)block|den(y|ied)\b|refus|forbid|not allowed|reject|dangerous|protect")
_CRASH = re.compile(r"Traceback|not found|No such file|Permission denied|\w+Error\b")


def check(line: HookLine) -> Iterator[Fault]:
    hook = line.hook
    samples = _samples(hook, line.project) if hook.agent is CLAUDE else []
    if not samples or hook.is_powershell:
        problem = "doctor has no sample event or no shell for this hook, and did not run it."
        fix = "To see it run, wrap it in: hookgen trace --"
        yield line.fault("note", "hook-not-run", problem, fix)
        return
    faults, has_passed = {}, False
    for sample in samples:
        done = _run(line, sample)
        if fault := _output_fault(line, done) or _status_fault(line, done, has_passed):
            faults[fault.id] = fault
        if done.status is None:
            break
        has_passed = has_passed or done.status == 0
    yield from faults.values()


def _samples(hook: Hook, project: Path) -> list[Json]:
    """Return the fields of an ordinary event, then of any that a guard should refuse."""
    if hook.event in _FIELDS:
        values = EVENTS[hook.event].values
        for value in values:
            if hook.matches(value):
                return [_FIELDS[hook.event] | {MATCHED_FIELD[hook.event]: value}]
        return [] if values else [_FIELDS[hook.event]]
    files = [str(project / _NOWHERE / name) for name in ("notes.txt", ".env")]
    inputs = [
        ("Bash", {"command": "echo hello"}),
        *(("Write", {"file_path": file, "content": "A=1\n"}) for file in files),
        *(("Edit", {"file_path": file, "old_string": "1", "new_string": "2"}) for file in files),
        *(("Read", {"file_path": file}) for file in files),
        ("Bash", {"command": f"rm -rf /{_NOWHERE}"}),
        ("Bash", {"command": f"git push --force {_NOWHERE} main"}),
    ]
    calls: list[Json] = [
        {"tool_name": tool, "tool_input": given, "tool_use_id": "toolu_doctor"}
        for tool, given in inputs
        if hook.matches(tool)
    ]
    if hook.event == "PostToolUse":
        return [call | {"tool_response": {}} for call in calls[:1]]
    return calls if hook.event in ("PreToolUse", "PermissionRequest") else []


def _run(line: HookLine, sample: Json) -> process.Exited:
    def expanded(use: re.Match[str]) -> str:
        return line.folders.get(use[0].strip("${}"), use[0])

    common = {
        "session_id": "hookgen-doctor",
        "transcript_path": str(line.project / _NOWHERE / "transcript.jsonl"),
        "cwd": str(line.project),
        "permission_mode": "default",
        "hook_event_name": line.hook.event,
    }
    words = [PLACEHOLDER.sub(expanded, word) for word in line.words]
    return process.run(
        words if line.has_args else [shell(), "-c", line.text],
        cwd=line.project,
        env={**line.environment, "CLAUDE_ENV_FILE": os.devnull},
        stdin=json.dumps(common | sample).encode(),
        timeout=min(line.hook.timeout or MAX_SECONDS, MAX_SECONDS),
        own_session=True,
    )


def _output_fault(line: HookLine, done: process.Exited) -> Fault | None:
    answer = json_object(done.stdout)
    if not answer and _ANSWER.search(done.text):
        problem = "The hook prints other text around its JSON, so Claude Code ignores the answer."
        fix = "Print one JSON object, and the rest to stderr."
        return line.fault("error", "text-around-json", problem, fix)
    nested = dig(answer, "hookSpecificOutput")
    if misplaced := [name for name in _NESTED_ONLY if name in answer and name not in nested]:
        problem = f"The hook prints {misplaced[0]} at the top level, where Claude Code ignores it."
    elif answer.get("decision") in ("deny", "ask"):
        problem = f'Claude Code does not take "decision": "{answer["decision"]}" at the top level.'
    elif answer.get("hookSpecificOutput") is not None and "hookEventName" not in nested:
        problem = "hookSpecificOutput has no hookEventName, so Claude Code rejects the answer."
    else:
        return None
    fix = 'Print {"hookSpecificOutput": {"hookEventName": "EVENT", ...}}.'
    return line.fault("error", "decision-misplaced", problem, fix)


def _status_fault(line: HookLine, done: process.Exited, has_passed: bool) -> Fault | None:
    if done.status is None:
        problem = "The hook did not finish in time, and a hook that times out blocks nothing."
        fix = "Make it quicker, and check that it does not wait for input."
        return line.fault("warning", "hook-failed", problem, fix)
    has_answered = done.status in (0, 2) or json_object(done.stdout)
    if has_answered or line.hook.blocks_on_failure:
        return None
    said = (done.errors or done.text).strip().rpartition("\n")[2]
    # Exit 1 is a refusal if the hook passed an earlier sample, or if its message sounds like one.
    is_deliberate = (has_passed or _REFUSAL.search(said)) and not _CRASH.search(done.errors)
    blocks = EVENTS[line.hook.event].can_block
    if done.status == 1 and blocks and is_deliberate:
        problem = f"The hook refuses with exit 1, which lets {line.hook.event} go on."
        return line.fault("error", "exit-1-does-not-block", problem, "Use exit 2 to block.")
    # A failing program often repeats its arguments, which can hold a token.
    scripts = [started.target for started in line.started]
    arguments = [word for call in line.parsed.calls for word in call.args if word not in scripts]
    cause = trace.cause(done.status, said.encode(), b"", arguments)
    fix = "Fix it. If it means to block, use exit 2." if blocks else "Fix it."
    return line.fault("warning", "hook-failed", f"On a sample event it ended with {cause}", fix)
