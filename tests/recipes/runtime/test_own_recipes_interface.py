"""What the runtime gives an own recipe: `event.commands`, and `run_command`."""

import pytest

from recipes._runtime import Event
from recipes._runtime.command_hooks import run_command
from tests.support.doctor import prints


def call(folder, command="ls", event="PreToolUse"):
    tool = {"tool_name": "Bash", "tool_input": {"command": command}} if "Tool" in event else {}
    return Event(event, {"cwd": str(folder), **tool})


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        (
            "cd api && sudo -u ci env A=1 /usr/bin/yarn add 'a b'",
            [["cd", "api"], ["yarn", "add", "a b"]],
        ),
        ("sh -c 'make | tee log'", [["make"], ["tee", "log"]]),
        ("echo yarn # yarn", [["echo", "yarn"]]),
        ('rm "$(which x)"', [["which", "x"], ["rm", "?"]]),
        ("yarn 'unclosed", [["yarn", "'unclosed"]]),
    ],
)
def test_commands(tmp_path, line, commands):
    assert call(tmp_path, line).commands == commands


def test_an_event_with_no_shell_call_has_no_commands(tmp_path):
    assert call(tmp_path, event="Stop").commands == []


def nested(event, **fields):
    return prints({"hookSpecificOutput": {"hookEventName": event, **fields}})


@pytest.mark.parametrize(
    ("event", "line", "expected"),
    [
        ("PreToolUse", "echo checked", {}),
        ("SessionStart", "echo on main", {"context": "on main"}),
        ("Stop", "echo not yet >&2; exit 2", {"verdict": "block", "reason": "not yet"}),
        ("Stop", prints({"decision": "block", "reason": "a"}), {"verdict": "block", "reason": "a"}),
        ("PreToolUse", nested("PreToolUse", permissionDecision="ask"), {"verdict": "ask"}),
        ("PreToolUse", nested("PreToolUse", updatedInput={"a": 1}), {"updated_input": {"a": 1}}),
        ("PostToolUse", nested("PostToolUse", additionalContext="a"), {"context": "a"}),
        ("SessionEnd", prints({"systemMessage": "bye"}), {"message": "bye"}),
    ],
)
def test_a_line_answers_as_a_command_hook_does(tmp_path, event, line, expected):
    decision = run_command(call(tmp_path, event=event), line, 60)
    assert {name: value for name, value in vars(decision).items() if value} == expected


@pytest.mark.parametrize(
    ("line", "seconds", "error"),
    [
        ("echo private >&2; exit 1", 60, "exit 1"),
        ("echo private >&2; exit 2", 60, "exit 2"),
        ("sleep 60", 0.05, "no answer in 0.05 seconds"),
    ],
)
def test_a_failure_is_told_and_logged_without_its_output(tmp_path, line, seconds, error):
    decision = run_command(call(tmp_path, event="SessionStart"), line, seconds, can_block=False)
    assert (decision.verdict, decision.details) == ("", {"error": error})
    assert error in decision.message
    assert ("private" in decision.message) == ("private" in line)
