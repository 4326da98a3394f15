"""What each agent's payloads mean, and how a new result is given to it."""

import json

import pytest

from recipes._runtime import Decision, Event
from recipes._runtime.agent_settings import sandbox_is_on
from recipes._runtime.agents import module
from tests.support import agents, hooks

AFTER = {
    "codex": "PostToolUse-shell",
    "gemini": "AfterTool-shell",
    "copilot": "PostToolUse-shell",
}


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    for name in ("XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR"):
        monkeypatch.setenv(name, str(tmp_path))


def claudes(name, **fields):
    return Event(name.partition("-")[0], {**hooks.captured(name), **fields})


def others(agent, name, event="PostToolUse", **fields):
    payload = json.loads((agents.PAYLOADS / agent / f"{name}.json").read_text())
    translated, _ = module(agent).translate(event, {**payload, **fields})
    return Event(event, translated, agent=agent)


@pytest.mark.parametrize(
    ("response", "output", "failed", "task"),
    [
        ({"stdout": "a", "stderr": "b"}, "a\nb", False, ""),
        ({"stdout": "", "returnCodeInterpretation": "No matches found"}, "", True, ""),
        ({"stdout": "a", "interrupted": True}, "a", True, ""),
        ({"stdout": "", "backgroundTaskId": "b1"}, "", None, "b1"),
    ],
)
def test_a_command_that_claude_code_finished(response, output, failed, task):
    event = claudes("PostToolUse-Bash", tool_response=response)
    assert (event.output, event.failed, event.task_id) == (output, failed, task)
    assert (event.result, event.can_replace_result) == (response, True)


def test_a_command_that_failed_in_claude_code():
    event = claudes("PostToolUseFailure-Bash", error="Exit code 3\na")
    assert (event.output, event.failed, event.can_replace_result) == ("a", True, False)


def test_a_command_that_another_agent_finished():
    events = [others(agent, name) for agent, name in AFTER.items()]
    assert [event.output.strip() for event in events] == ["hi"] * 3
    assert [event.failed for event in events] == [None, False, False]
    text = "Output: no\nExit Code: 1\nProcess Group PGID: 7"
    assert others("gemini", AFTER["gemini"], tool_response={"llmContent": text}).failed
    result = {"text_result_for_llm": "no\n<shellId: 0 completed with exit code 10>"}
    assert others("copilot", AFTER["copilot"], tool_result=result).failed


def test_background_tasks_have_one_id_from_start_to_end():
    response = {"status": "async_launched", "agentId": "a1"}
    call = claudes("PostToolUse-Bash", tool_name="Agent", tool_response=response)
    assert (call.task_id, call.runs_in_background) == ("a1", True)
    [task] = claudes("Stop-first", background_tasks=[{"id": "a1", "type": "subagent"}]).background
    assert (task.id, task.kind) == ("a1", "agent")
    prompt = "<task-notification>\n<task-id>a1</task-id>\n</task-notification>"
    assert claudes("UserPromptSubmit", prompt=prompt).reported_tasks == ["a1"]
    assert claudes("UserPromptSubmit", prompt=f"What is {prompt}?").reported_tasks == []


def test_a_skills_inline_command_is_a_shell_call():
    event = Event(
        "PreSkillShellCommand", {**hooks.captured("PreToolUse-Bash"), "command_name": "x"}
    )
    assert (event.name, event.kind, event.slash_command) == ("PreToolUse", "shell", "x")
    _, text, _ = module("claude").encode("PreSkillShellCommand", Decision("deny", "No."))
    answer = hooks.Answer(stdout=text)
    assert (answer.decision, answer.specific["hookEventName"]) == ("deny", "PreSkillShellCommand")


def test_only_gemini_shows_the_lines_that_it_finds_by_default():
    assert not claudes("PreToolUse-Grep", tool_input={"pattern": "A", "path": ".env"}).files
    assert not others("copilot", "PreToolUse-grep", "PreToolUse").files
    assert others("gemini", "BeforeTool-grep", "PreToolUse").files


def test_leaving_a_worktree_discards_it_only_with_both_fields():
    def discards(**given):
        event = claudes("PreToolUse-Bash", tool_name="ExitWorktree", tool_input=given)
        return event.discards_worktree

    assert discards(action="remove", discard_changes=True)
    assert not discards(action="remove")
    assert not discards(action="keep", discard_changes=True)


def test_the_nearest_settings_say_whether_the_sandbox_is_on(tmp_path):
    event = claudes("Stop-first")
    assert not sandbox_is_on(event)
    (tmp_path / "settings.json").write_text('{"sandbox": {"enabled": true}}')
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/settings.json").write_text('{"sandbox": {"filesystem": {}}}')
    assert sandbox_is_on(event)
    (tmp_path / ".claude/settings.local.json").write_text('{"sandbox": {"enabled": false}}')
    assert not sandbox_is_on(event)
