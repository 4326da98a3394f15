"""House rules and mentions over a conversation, through the installed hooks."""

import copy

import pytest

from tests.support import calls

LOGGER = {"paths": ["src/"], "content": r"console\.log\(", "reason": "Use the logger."}
OLD = "console.log('old', 1)\n"


@pytest.fixture
def project(project):
    project.install("guard").configure(guard={"rules": [LOGGER]})
    return project.write({"src/old.js": OLD, ".gitignore": "dist/\n.env\n"}).commit()


def stop(project, again=False):
    return project.fire("Stop", stop_hook_active=again)


def test_what_a_script_wrote_sends_claude_back_until_it_is_fixed(project):
    project.write({"src/draft.js": "console.log('mine')\n"}).fire("UserPromptSubmit")
    with calls.shell(project):
        project.write({"src/old.js": OLD + "console.log(2)\n", "src/new.js": "\nconsole.log(3)\n"})
        project.write({"src/draft.js": "console.log('mine')\nrun()\n", "a.js": "console.log(4)\n"})
        project.commit()

    told = stop(project).context

    assert "src/new.js:2, src/old.js:2. Use the logger." in told
    assert "draft" not in told
    calls.script(project, {"src/old.js": OLD, "src/new.js": ""})
    assert stop(project, again=True).silent


def test_of_two_conversations_only_the_one_that_broke_the_rule_is_sent_back(project):
    other = copy.copy(project)
    other.session = "another"
    project.fire("UserPromptSubmit")
    other.fire("UserPromptSubmit")
    calls.script(project, {"src/old.js": "run()\n" + OLD})
    calls.script(other, {"src/old.js": "run()\n" + OLD + "console.log(2)\n"})
    project.write({"src/saved.js": "console.log('by a person')\n"})

    assert stop(project).silent
    assert ": src/old.js:3. " in stop(other).context


def test_lines_that_stay_send_claude_back_once_and_the_user_is_told(project):
    project.fire("UserPromptSubmit")
    calls.script(project, {"src/new.js": "console.log(1)\n"})
    first, from_another_copy, second = stop(project), stop(project), stop(project, again=True)
    assert first.context
    assert from_another_copy.silent
    assert not second.context
    assert "src/new.js:1" in second.message
    project.fire("UserPromptSubmit")
    assert stop(project).silent


@pytest.mark.slow
def test_ever_new_lines_do_not_keep_claude_for_ever(project):
    project.fire("UserPromptSubmit")
    sent = []
    for number in range(4):
        calls.script(project, {f"src/{number}.js": "console.log(1)\n"})
        sent.append(bool(stop(project, again=number > 0).context))
    assert sent == [True, True, True, False]


@pytest.mark.parametrize(
    "files",
    [
        {"src/old.js": 'console.log("old", 1);\n'},
        {"src/old.js": 'console.log(\n  "old",\n  1,\n);\n'},
        {"src/old.js": None, "src/renamed.js": "run()\n" + OLD},
        {"src/dist/a.js": "console.log(1)\n", "src/a.bin": "\0console.log(1)\n"},
    ],
    ids=["reformatted", "wrapped", "renamed", "ignored or binary"],
)
def test_old_code_does_not_send_claude_back(project, files):
    project.fire("UserPromptSubmit")
    with calls.shell(project):
        for name, text in files.items():
            project.write({name: text}) if text else (project.root / name).unlink()
    assert stop(project).silent


@pytest.mark.slow
def test_what_a_merge_brought_is_not_claudes(project):
    project.git("switch", "-c", "topic")
    project.write({"src/theirs.js": "console.log(1)\n"}).commit().git("switch", "main")
    project.fire("UserPromptSubmit")
    with calls.shell(project):
        project.git("merge", "--no-ff", "--no-commit", "topic")
    assert stop(project).silent


def test_only_a_line_that_the_user_agreed_to_passes_at_the_stop(project):
    project.configure(guard={"rules": [{**LOGGER, "decision": "ask"}]}).fire("UserPromptSubmit")
    assert calls.write(project, "src/yes.js", "console.log('a')\n").before.decision == "ask"
    files = {"src/yes.js": 'console.log("a");\n', "src/no.js": "console.log('a')\nrun()\n"}
    calls.script(project, files)

    assert ": src/no.js:1. " in stop(project).context


def test_both_hear_when_a_script_changes_a_file_under_a_paths_rule(project):
    rule = {"paths": ["src/"], "decision": "ask", "reason": "It is frozen."}
    project.configure(guard={"rules": [rule]}).fire("UserPromptSubmit")
    told = calls.script(project, {"src/old.js": "run()\n", "a.js": ""}).after
    for text in (told.context, told.message):
        assert "changed src/old.js, which" in text
        assert "It is frozen." in text
    assert calls.script(project, {"b.js": ""}).after.silent
    agreed_to = calls.script(project, {"src/new.js": ""}, command="touch src/new.js")
    assert (agreed_to.before.decision, agreed_to.after.silent) == ("ask", True)


@pytest.mark.slow
def test_a_warning_comes_once_and_again_after_a_compaction(project):
    project.configure(guard={"rules": [{**LOGGER, "decision": "warn"}]}).fire("UserPromptSubmit")
    call = {"tool_name": "Write", "tool_input": {"file_path": "src/a.js", "content": OLD}}
    first, second = project.fire("PreToolUse", **call), project.fire("PreToolUse", **call)
    assert (first.decision, "Use the logger." in first.context) == ("", True)
    assert second.silent
    assert project.fire("PreToolUse", agent_id="a1", **call).context
    assert stop(project.write({"src/a.js": OLD})).silent

    project.fire("SessionStart", source="compact")
    assert project.tool("Write", file_path="src/b.js", content=OLD).context == first.context


def test_a_rule_for_any_tool_needs_no_new_handler(project):
    assert project.tool("WebFetch", url="https://example.com").silent
    project.configure(guard={"rules": [{"tool": "Web*"}]})
    assert project.tool("WebFetch", url="https://example.com").decision == "deny"


def test_without_a_rule_about_files_no_file_is_copied(project):
    project.configure(guard={"rules": [{"command": "yarn"}]}).write({"draft.txt": "a draft"})
    project.fire("UserPromptSubmit")
    calls.script(project, {"draft.txt": "more"})
    assert not (project.state / "checkpoints").exists()


def test_a_mention_of_a_secret_holds_the_prompt_back(project):
    answer = project.write({".env": "A=1\n"}).fire("UserPromptSubmit", prompt="look at @.env")
    assert answer.decision == "block"
    assert "#send-anyway" in answer.reason
