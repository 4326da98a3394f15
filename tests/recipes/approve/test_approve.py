import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes import approve
from recipes._runtime import Event, config
from recipes.approve import Entries, plain_commands
from tests.support.diagnosis import diagnose
from tests.support.template import ROOT

LIST = {"tools": ["ExitPlanMode"], "commands": ["npm test", "git status:*", "tail *"]}


@pytest.fixture
def verdict(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)

    def judge(command, options=LIST, tool="Bash", **fields):
        payload = {
            "cwd": str(tmp_path),
            "tool_name": tool,
            "tool_input": {"command": command, **fields},
        }
        event = Event("PermissionRequest", payload)
        event.config = config.Config({"guard": config.completed(str(ROOT), "guard", {})})
        return approve.run(event, config.completed(str(ROOT), "approve", {**options})).verdict

    return judge


def request(project, tool, **tool_input):
    return project.tool(tool, "PermissionRequest", **tool_input)


@pytest.mark.parametrize(
    "line",
    [
        "npm test",
        "  npm  'test' -- --grep 'a $b; `c`'\n",
        "git status -s && npm test 2>&1 | tail -5",
        "npm test >/dev/null; npm test || git status # ; touch x",
    ],
)
def test_approved(verdict, line):
    assert verdict(line) == "allow"


@pytest.mark.parametrize(
    "line",
    [
        *("", "# npm test", "npm", "npm testing", "npm run test", "./npm test", "'npm test'"),
        *(f"npm test{joint}touch x" for joint in (";", "&&", "||", "|", "|&", "&", "\n", "\r")),
        *("npm test $(touch x)", 'npm test "`touch x`"', "npm test <(touch x)", "npm test $A"),
        *("npm test $((1))", "npm test ${A:=b}", "npm test *", "npm test {a,b}"),
        *("A=1 npm test", "PATH=.; npm test", "env A=1 npm test", "sudo npm test"),
        *(f"npm test {operator}x" for operator in (">", ">>", "2>", "&>", ">&", ">|", "<", "<>")),
        *("npm test {PATH}>/dev/null", "npm test <<A\n$(touch x)\nA", ">x; npm test"),
        *("(npm test) >x", "npm() { touch x; }; npm test", "npm test &", "npm test 'open"),
        "git -c core.pager=x status",
    ],
)
def test_left_to_the_user(verdict, line):
    assert verdict(line) == ""


def test_exact_entries_other_shells_and_the_sandbox(verdict):
    assert verdict("npm test", {**LIST, "exact": True}) == "allow"
    assert verdict("npm test -u", {**LIST, "exact": True}) == ""
    assert verdict("npm test", tool="PowerShell") == ""
    assert verdict("npm test", tool="mcp__ci__run") == ""
    assert verdict("npm test", dangerouslyDisableSandbox=True) == ""


@pytest.mark.parametrize(
    "entry",
    [
        *("", " ", "*", "**", ".*", "* *", ":*", "''", "npm *est", "a && b", "A=1"),
        *("bash", "/bin/sh -c", "sudo *", "sudo env", "python3.12 -m", "node -e", "timeout 5"),
        *("uv run", "npx -y", "poetry run python", "xargs", "."),
    ],
)
def test_an_entry_that_matches_anything_is_refused(entry):
    entries = Entries({"tools": [], "commands": [entry]})
    assert (entries.commands, len(entries.problems)) == ([], 1)


@pytest.mark.parametrize(
    "entry", ["make", "python -m pytest", "uv run pytest", "bash ci/test.sh", "node --version"]
)
def test_an_entry_that_says_what_runs_is_kept(entry):
    assert Entries({"tools": [], "commands": [entry]}).commands == [entry.split()]


@pytest.mark.parametrize("name", ["", "*", ".*", "mcp__a__*", "Bash", "Monitor", "AskUserQuestion"])
def test_a_tool_that_matches_anything_is_refused(name):
    assert Entries({"tools": [name], "commands": []}).tools == []


@given(st.lists(st.text("a '\"\\$`();&|#<>*~{},é"), max_size=4))
def test_quoted_arguments_are_read_as_they_are(arguments):
    words = ["npm", *arguments]
    assert plain_commands(shlex.join(words)) == [words]


def test_tools_are_approved_and_a_plan_is_handed_back(project):
    project.install("approve")
    assert request(project, "ExitPlanMode").silent
    assert diagnose(project, "approve")[0].startswith("note")
    project.configure(approve=LIST)
    decision = request(project, "ExitPlanMode", plan="Do it").specific["decision"]
    assert decision == {"behavior": "allow", "updatedInput": {"plan": "Do it"}}
    assert request(project, "Write", file_path="a", content="").silent


def test_the_guard_has_a_say_even_where_it_does_not_run(project):
    asks = {"command": "npm test --update", "decision": "ask", "reason": "Look first."}
    listed = {"tools": ["Write"], "commands": ["npm test", "rm"]}
    project.install("approve").configure(
        approve=listed, guard={"rules": [asks], "protect": ["*.lock"]}
    )
    assert request(project, "Bash", command="npm test").decision == "allow"
    assert request(project, "Write", file_path="a.txt", content="").decision == "allow"
    assert request(project, "Bash", command="npm test --update").silent
    assert request(project, "Bash", command=f"rm -rf {project.home}").silent
    assert request(project, "Write", file_path="a.lock", content="").silent


def test_a_refused_entry_is_reported_once_and_the_rest_still_work(project):
    project.install("approve").configure(approve={"commands": ["*", "npm test"]})
    answer = request(project, "Bash", command="touch x")
    assert answer.decision == ""
    assert '"*" is refused' in answer.message
    answer = request(project, "Bash", command="npm test")
    assert (answer.decision, answer.message) == ("allow", "")
    assert diagnose(project, "approve")[0].startswith("error")
