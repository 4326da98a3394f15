import time

import pytest

from recipes import _turn

WAKE_UP = "<task-notification>\n<task-id>a1</task-id>"


def test_a_prompt_typed_while_claude_works_keeps_the_turn(project, turns):
    turns.prompt()
    project.write({"a.py": "edited\n"})
    turns.prompt(prompt_id=project.prompt_id)
    assert turns.changed() == ["a.py"]


def test_a_prompt_after_an_interruption_starts_afresh(project, turns):
    turns.prompt()
    project.write({"a.py": "edited\n"})
    turns.prompt()
    assert turns.changed() == []


@pytest.mark.parametrize(("task", "expected"), [("subagent", ["a.py"]), ("shell", [])])
def test_edits_before_a_wake_up_count_only_if_an_agent_was_at_work(project, turns, task, expected):
    turns.prompt()
    requested = _turn.requested(turns.event("Stop"))
    turns.send("Stop", background_tasks=[{"type": task}])
    project.write({"a.py": "edited\n"})
    turns.prompt(prompt=WAKE_UP)

    assert turns.changed() == expected
    assert _turn.requested(turns.event("Stop")) == requested


def test_conversations_keep_their_own_records(project, turns):
    turns.prompt()
    project.write({"a.py": "edited\n"})
    turns.prompt(session_id="other")
    assert (turns.changed(), turns.changed(session_id="other")) == (["a.py"], [])


def test_without_a_record_nothing_is_known(project, turns):
    project.write({"a.py": "edited\n"})
    assert (turns.changed(), _turn.began(turns.event("Stop"))) == ([], None)


def test_notify_alone_records_the_time_and_not_the_tree(project, turns):
    turns.config["recipes"] = ["notify"]
    turns.prompt()
    assert _turn.began(turns.event("Stop"))
    assert [file.name for file in project.state.glob("sessions/*/*")] == ["turn"]


def test_a_second_installation_records_the_tree_that_the_first_did_not_need(project, turns):
    project.write({"mine.py": "x\n"})
    turns.config["recipes"] = ["notify"]
    turns.prompt()
    turns.config["recipes"] = ["gate"]
    turns.prompt(prompt_id=project.prompt_id)
    project.run("rm", "mine.py")
    assert turns.changed() == ["mine.py"]


def test_a_file_saved_while_claude_plans_is_not_its_work(project, turns):
    turns.prompt()
    project.write({"a.py": "edited\n"})
    assert turns.changed(permission_mode="plan") == []


@pytest.mark.parametrize(("recipe", "wired"), [("gate", True), ("notify", False)])
def test_edits_are_heard_only_for_a_recipe_that_needs_them(project, recipe, wired):
    assert (
        "PostToolUse" in project.install(recipe).json(".claude/settings.json")["hooks"]
    ) == wired


def test_with_the_gate_alone_an_edit_in_another_worktree_is_reported(project):
    project.install("gate").configure(gate={"checks": {"tests": {"run": "true"}}}).commit()
    project.git("worktree", "add", "-q", tree := project.root.parent / "w")
    time.sleep(0.03)
    project.fire("UserPromptSubmit")
    (tree / "a.py").write_text("x\n")
    project.tool("Write", "PostToolUse", file_path=str(tree / "a.py"), content="x\n")
    assert f"files changed in {tree}" in project.fire("Stop").message
