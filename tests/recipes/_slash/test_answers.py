import pytest


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("", "/hookgen rules"),
        ("status", "House rules: no-yarn"),
        ("undo", "hookgen add checkpoint"),
        ("allow", "has stopped nothing"),
        ("allow 'yarn add", "No closing quotation"),
        ("allow --nonsense", "usage: /hookgen allow"),
        ("allow 'yarn add a'", "type: /hookgen allow --yes 'yarn add a'"),
    ],
)
def test_the_user_gets_an_answer_and_nothing_changes(project, typed, shown):
    project.install("guard").configure(guard={"rules": [{"command": "yarn", "id": "no-yarn"}]})
    before = project.snapshot()
    answer = project.fire("UserPromptExpansion", command_name="hookgen", command_args=typed)
    assert (answer.decision, shown in answer.reason) == ("block", True)
    assert project.snapshot() == before


def test_another_skill_is_left_alone(project):
    fields = {"command_name": "my-hookgen", "command_args": "status"}
    assert project.install("guard").fire("UserPromptExpansion", **fields).silent


def test_allow_means_this_conversations_last_stop(project):
    project.install("guard").tool("Bash", command="npm publish")
    elsewhere = {"tool_name": "Bash", "tool_input": {"command": "git push -f"}}
    project.fire("PreToolUse", session_id="another", **elsewhere)
    project.fire("UserPromptExpansion", command_name="hookgen", command_args="allow --yes")
    allowed = project.json(".claude/hookgen.local.json")["guard"]["allow"]
    assert allowed == [{"rule": "publish", "command": "npm publish"}]
