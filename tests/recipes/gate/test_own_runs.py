"""Checks that Claude runs in its own shell."""

import pytest

from tests.support import calls
from tests.support.checks import noted, runs


@pytest.fixture
def changed(project, gate):
    project.write({"api/check.sh": noted("tests", "grep good ../app.py")["run"]})
    gate.checks(tests={"run": "sh check.sh", "cwd": "api"})
    project.fire("UserPromptSubmit")
    calls.write(project, "app.py", "good too\n")
    return project


def fails(project, command):
    call = calls.Call(project, "Bash", {"command": command})
    call.end("PostToolUseFailure", error="Exit code 1")


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("cd api && sh check.sh 2>&1", True),
        ("cd api && sh check.sh | tail", False),
        ("cd api && sh check.sh || true", False),
        ("cd api && sh check.sh -k one", False),
        ("sh check.sh", False),
    ],
)
def test_only_the_very_command_with_its_exit_status_counts(changed, command, counts):
    calls.script(changed, {}, command=command)
    assert changed.fire("Stop").silent and runs(changed) == ([] if counts else ["tests"])


@pytest.mark.slow
@pytest.mark.parametrize("then", ["edit", "fail", "background"])
def test_a_run_on_other_content_or_without_a_pass_does_not_count(changed, then):
    command = "cd api && sh check.sh"
    if then == "edit":
        calls.script(changed, {}, command=command)
        calls.write(changed, "app.py", "good again\n")
    elif then == "fail":
        fails(changed, command)
    else:
        call = calls.Call(changed, "Bash", {"command": command, "run_in_background": True})
        call.end(tool_response={"stdout": "", "stderr": "", "backgroundTaskId": "b1"})
    assert changed.fire("Stop").silent and runs(changed) == ["tests"]


@pytest.fixture
def sandboxed(changed):
    return changed.write({changed.home / ".claude/settings.json": {"sandbox": {"enabled": True}}})


def asked_for(answer):
    (line,) = [line for line in answer.context.split("\n") if line.startswith("cd ")]
    return line.partition(" (Attempt")[0]


def test_in_the_sandbox_claude_runs_the_checks(sandboxed, gate):
    line = asked_for(sandboxed.fire("Stop"))
    assert runs(sandboxed) == []
    with calls.shell(sandboxed, line):
        sandboxed.run("sh", "-c", line)
    assert gate.again({}).silent and runs(sandboxed) == ["tests"]


@pytest.mark.slow
def test_in_the_sandbox_a_failure_is_claudes_once(sandboxed, gate):
    fails(sandboxed, asked_for(sandboxed.fire("Stop")))
    assert "failed when you ran it" in gate.again({}).context
    answer = gate.again({})
    assert not answer.context and "fails" in answer.message and runs(sandboxed) == []


@pytest.mark.slow
@pytest.mark.parametrize("personal", [True, False])
def test_only_a_personal_option_lets_checks_run_outside_the_sandbox(sandboxed, personal):
    team = sandboxed.json(".claude/hookgen.json")
    if personal:
        sandboxed.write(
            {sandboxed.home / ".claude/hookgen.json": {"gate": {"outside_sandbox": True}}}
        )
    else:
        sandboxed.configure(gate={**team["gate"], "outside_sandbox": True})
    sandboxed.fire("Stop")
    assert runs(sandboxed) == (["tests"] if personal else [])
