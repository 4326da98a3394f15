"""Runs other people's command hooks on made-up events, and judges what they answer."""

import json
import os
import re
from collections.abc import Iterator

from hookgen import process
from hookgen.agents.agent import Json
from hookgen.agents.events import EVENTS
from hookgen.doctor import samples
from hookgen.doctor.findings import Fault
from hookgen.doctor.lines import PLACEHOLDER, HookLine
from hookgen.doctor.setup import Setup
from hookgen.history import traced
from recipes._runtime.command_hooks import as_object, json_object
from recipes._runtime.process import shell

MAX_SECONDS = 20
_NESTED_ONLY = ("permissionDecision", "updatedInput", "additionalContext")
_ANSWER = re.compile(
    r'\{\s*"(hookSpecificOutput|decision|continue|systemMessage|permissionDecision|reason)"'
)
_REFUSAL = re.compile(r"(?i)block|den(y|ied)\b|refus|forbid|not allowed|reject|dangerous|protect")
_CRASH = re.compile(r"Traceback|not found|No such file|Permission denied|\w+Error\b")


def check(setup: Setup) -> Iterator[Fault]:
    for hook, line in setup.lines.items():
        if not setup.off_because(hook):
            yield from {fault.id: fault for fault in _tried(line)}.values()


def _tried(line: HookLine) -> Iterator[Fault]:
    hook = line.hook
    payloads = samples.for_hook(hook, line.project) if hook.agent == "claude" else []
    if not payloads or hook.handler.get("shell") == "powershell":
        problem = "doctor has no sample event or no shell for this hook, and did not run it."
        fix = "To see it run, wrap it in: hookgen trace --"
        yield line.fault("note", "hook-not-run", problem, fix)
        return
    has_passed = False
    for payload in payloads:
        done = _run(line, payload)
        if fault := _output_fault(line, done) or _status_fault(line, done, has_passed):
            yield fault
        if done.status is None:
            return
        has_passed = has_passed or done.status == 0


def _run(line: HookLine, payload: Json) -> process.Exited:
    def expanded(use: re.Match[str]) -> str:
        return line.folders.get(use[0].strip("${}"), use[0])

    words = [PLACEHOLDER.sub(expanded, word) for word in line.words]
    return process.run(
        words if line.has_args else [shell(), "-c", line.text],
        cwd=line.project,
        env={**line.environment, "CLAUDE_ENV_FILE": os.devnull},
        stdin=json.dumps(payload).encode(),
        timeout=min(line.hook.handler.get("timeout", MAX_SECONDS), MAX_SECONDS),
        own_session=True,
    )


def _output_fault(line: HookLine, done: process.Exited) -> Fault | None:
    answer = json_object(done.stdout)
    if not answer and _ANSWER.search(done.text):
        problem = "The hook prints other text around its JSON, so Claude Code ignores the answer."
        fix = "Print one JSON object, and the rest to stderr."
        return line.fault("error", "text-around-json", problem, fix)
    nested = answer.get("hookSpecificOutput")
    inside = as_object(nested)
    if misplaced := [name for name in _NESTED_ONLY if name in answer and name not in inside]:
        problem = f"The hook prints {misplaced[0]} at the top level, where Claude Code ignores it."
    elif answer.get("decision") in ("deny", "ask"):
        problem = f'Claude Code does not take "decision": "{answer["decision"]}" at the top level.'
    elif nested is not None and "hookEventName" not in inside:
        problem = "hookSpecificOutput has no hookEventName, so Claude Code rejects the answer."
    else:
        return None
    fix = 'Print {"hookSpecificOutput": {"hookEventName": "EVENT", ...}}.'
    return line.fault("error", "decision-misplaced", problem, fix)


def _status_fault(line: HookLine, done: process.Exited, has_passed: bool) -> Fault | None:
    if done.status is None:
        problem = "The hook did not finish in time, and a hook that times out blocks nothing."
        fix = "Make it quicker, or see that it waits for no input."
        return line.fault("warning", "hook-failed", problem, fix)
    has_answered = done.status in (0, 2) or json_object(done.stdout)
    if has_answered or line.hook.handler.get("onFailure") == "block":
        return None
    said = (done.errors or done.text).strip().rpartition("\n")[2]
    is_deliberate = (has_passed or _REFUSAL.search(said)) and not _CRASH.search(done.errors)
    blocks = EVENTS[line.hook.event].can_block
    if done.status == 1 and blocks and is_deliberate:
        problem = f"The hook refuses with exit 1, which lets {line.hook.event} go on."
        return line.fault("error", "exit-1-does-not-block", problem, "Use exit 2 to block.")
    # A failing program often repeats its arguments, which can hold a token.
    scripts = [launch.target for launch in line.launches]
    arguments = [word for call in line.parsed.calls for word in call.args if word not in scripts]
    cause = traced.cause(done.status, said.encode(), b"", arguments)
    fix = "Fix it. If it means to block, use exit 2." if blocks else "Fix it."
    return line.fault("warning", "hook-failed", f"On a sample event it ended with {cause}", fix)
