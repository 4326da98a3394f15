"""Runs other people's command hooks on made-up events, and judges what they answer."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any

from hookgen.agents import launcher
from hookgen.agents.events import EVENTS
from hookgen.doctor import samples
from hookgen.doctor.findings import Finding, Id, Level
from hookgen.doctor.hook import Hook
from hookgen.doctor.lines import PLACEHOLDER
from hookgen.doctor.setup import Setup
from recipes._runtime import process

MAX_SECONDS = 20
MAX_BYTES = 100_000
_NESTED_ONLY = ("permissionDecision", "updatedInput", "additionalContext")
_ANSWER = re.compile(
    r'\{\s*"(hookSpecificOutput|decision|continue|systemMessage|permissionDecision|reason)"'
)
_REFUSAL = re.compile(r"(?i)block|den(y|ied)\b|refus|forbid|not allowed|reject|dangerous|protect")
_CRASH = re.compile(r"Traceback|not found|No such file|Permission denied|\w+Error\b")
# A finding's level, id, problem and fix.
_Fault = tuple[Level, Id, str, str]


@dataclass(frozen=True)
class _Result:
    # None if it ran out of time.
    status: int | None
    stdout: str
    stderr: str


def check(setup: Setup) -> Iterator[Finding]:
    for hook in setup.hooks:
        foreign = hook.type == "command" and not launcher.is_ours(hook.handler)
        if foreign and not setup.off_because(hook):
            yield from {finding.id: finding for finding in _tried(hook, setup)}.values()


def _tried(hook: Hook, setup: Setup) -> Iterator[Finding]:
    payloads = samples.for_hook(hook, setup.project)
    if not payloads or hook.handler.get("shell") == "powershell":
        problem = "doctor has no sample event or no shell for this hook, and did not run it."
        fix = "To see it run, wrap it in: hookgen trace --"
        yield hook.finding("note", "hook-not-run", "command", problem, fix)
        return
    passed_one = False
    for payload in payloads:
        result = _run(hook, setup, payload)
        if fault := _output_fault(result.stdout) or _status_fault(hook, result, passed_one):
            level, id, problem, fix = fault
            yield hook.finding(level, id, "command", problem, fix)
        if result.status is None:
            return
        passed_one = passed_one or result.status == 0


def _object(text: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text), dict):
            return value
    return None


def _output_fault(stdout: str) -> _Fault | None:
    answer = _object(stdout)
    if answer is None:
        if not _ANSWER.search(stdout):
            return None
        problem = "The hook prints other text around its JSON, so Claude Code ignores the answer."
        fix = "Print one JSON object, and the rest to stderr."
        return "error", "text-around-json", problem, fix
    fix = 'Print {"hookSpecificOutput": {"hookEventName": "EVENT", ...}}.'
    nested = answer.get("hookSpecificOutput")
    inside = nested if isinstance(nested, dict) else {}
    for field in (name for name in _NESTED_ONLY if name in answer and name not in inside):
        problem = f"The hook prints {field} at the top level, where Claude Code ignores it."
        return "error", "decision-misplaced", problem, fix
    if answer.get("decision") in ("deny", "ask"):
        problem = f'Claude Code does not take "decision": "{answer["decision"]}" at the top level.'
        return "error", "decision-misplaced", problem, fix
    if nested is not None and "hookEventName" not in inside:
        problem = "hookSpecificOutput has no hookEventName, so Claude Code rejects the answer."
        return "error", "decision-misplaced", problem, fix
    return None


def _status_fault(hook: Hook, result: _Result, passed_one: bool) -> _Fault | None:
    if result.status is None:
        problem = "The hook did not finish in time, and a hook that times out blocks nothing."
        fix = "Make it quicker, or see that it waits for no input."
        return "warning", "hook-failed", problem, fix
    has_answered = result.status in (0, 2) or _object(result.stdout)
    if has_answered or hook.handler.get("onFailure") == "block":
        return None
    said = (result.stderr or result.stdout).strip().rpartition("\n")[2][:200]
    deliberate = (passed_one or _REFUSAL.search(said)) and not _CRASH.search(result.stderr)
    blocks = EVENTS[hook.event].can_block
    if result.status == 1 and blocks and deliberate:
        problem = f"The hook refuses with exit 1, which lets {hook.event} go on."
        return "error", "exit-1-does-not-block", problem, "Use exit 2 to block."
    problem = f"On a sample event the hook ended with exit {result.status}{': ' * bool(said)}{said}"
    fix = "Mend it." + " If it means to block, use exit 2." * blocks
    return "warning", "hook-failed", problem, fix


def _argv(hook: Hook, setup: Setup) -> list[str]:
    if "args" not in hook.handler:
        return [process.shell(), "-c", hook.handler["command"]]
    values = setup.placeholders(hook)
    words = [hook.handler["command"], *hook.handler["args"]]
    return [PLACEHOLDER.sub(lambda use: values.get(use[0][2:-1], use[0]), word) for word in words]


def _run(hook: Hook, setup: Setup, payload: dict[str, Any]) -> _Result:
    env = {**setup.environment(hook), "CLAUDE_ENV_FILE": os.devnull}
    seconds = min(hook.handler.get("timeout", MAX_SECONDS), MAX_SECONDS)
    # Files, not pipes: a child that the hook leaves behind would hold a pipe open.
    with TemporaryFile() as stdout, TemporaryFile() as stderr:
        try:
            child = subprocess.Popen(
                _argv(hook, setup),
                cwd=setup.project,
                env=env,
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return _Result(127, "", str(error))
        try:
            with suppress(subprocess.TimeoutExpired):
                child.communicate(json.dumps(payload).encode(), seconds)
        finally:
            if (status := child.poll()) is None:
                process.end(child.pid)
                child.kill()
                child.wait()
        stdout.seek(0)
        stderr.seek(0)
        out, err = (file.read(MAX_BYTES).decode(errors="replace") for file in (stdout, stderr))
    return _Result(status, out, err)
