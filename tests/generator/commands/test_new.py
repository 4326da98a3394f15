import json
import shutil
import sys

import pytest

from hookgen.errors import HookgenError
from hookgen.install import own
from tests.support.lifecycle import SMALL
from tests.support.template import BIN

pytestmark = pytest.mark.usefixtures("forked")


@pytest.mark.slow
def test_a_new_recipe_is_wired_configured_tested_logged_and_kept(project, whole_upstream):
    whole_upstream.init("--recipes", "guard")
    project.hookgen("new", "no-yarn", "--event", "PreToolUse")
    project.hookgen("new", "greet", "--event", "SessionEnd")
    project.run("python3", ".claude/recipes/no-yarn/test_no_yarn.py")
    project.run(BIN / "ruff", "check", "--no-cache", "--select", "B,E,F,I,UP,W", ".claude/recipes")
    project.run(BIN / "ruff", "format", "--no-cache", "--check", ".claude/recipes")
    assert "4 passed" in project.run(sys.executable, "-m", "pytest", ".claude/recipes").stdout
    assert len(project.json(".claude/settings.json")["hooks"]["PreToolUse"]) == 1

    whole_upstream.improve()
    project.hookgen("update", "--yes")
    project.configure(custom={"no-yarn": {"refuse": ["yarn"]}, "greet": {"message": "bye"}})
    assert project.tool("Bash", command="yarn add x").decision == "deny"
    assert project.log()[-1]["recipes"][0]["rule"] == "refused-word"
    assert project.tool("Bash", command="npm test").silent
    assert "bye" in project.fire("SessionEnd", reason="other").message
    assert project.fire("SessionStart", source="startup").silent
    project.hookgen("doctor")

    project.configure(disable=["no-yarn"], custom={"no-yarn": {"refuse": ["yarn"]}})
    assert project.tool("Bash", command="yarn add x").silent


def test_a_shell_line_runs_as_typed_with_the_payload_and_is_logged(project):
    project.install("reinject")
    line = """cat > "$CLAUDE_PROJECT_DIR/it's {{ é }}"; echo 'no\\' >&2\nexit 2"""
    project.hookgen("new", "mine", "--event", "PreToolUse", "--type", "command", "--command", line)
    project.run(BIN / "ruff", "format", "--no-cache", "--check", ".claude/recipes")

    answer = project.tool("Read", file_path="a.txt")

    assert (answer.decision, answer.reason) == ("deny", "no\\")
    assert project.json("it's {{ é }}")["tool_input"] == {"file_path": "a.txt"}
    assert project.log()[-1]["recipes"][0].items() >= {("recipe", "mine"), ("decision", "deny")}


@pytest.mark.slow
def test_deleting_the_folder_and_fixing_unwires_it(project):
    project.hookgen("init", "--yes", *SMALL)
    before = project.snapshot()
    project.hookgen("new", "mine", "--event", "SessionStart")
    assert "delete" in project.hookgen("remove", "mine", check=False).stderr
    shutil.rmtree(project.root / ".claude" / "recipes")
    project.hookgen("doctor", "--fix")
    assert project.snapshot() == before


@pytest.mark.parametrize("event", ["PRETOOLUSE", "PreToolUse.", "Pre Tool Use", "ＰｒｅToolUse"])
def test_a_misspelt_event_in_a_manifest_is_named(project, event):
    project.write({".claude/recipes/a/recipe.yml": f"name: a\nevents: [{{event: {event}}}]\n"})
    with pytest.raises(HookgenError, match=r"recipe\.yml: .* Did you mean PreToolUse\?"):
        own.recipes(project.root / ".claude" / "recipes")


def test_an_own_manifest_may_hold_keys_that_only_a_template_reads(project):
    manifest = "name: a\nevents: [{event: Stop}]\nrequires: 5\ndefault: true\n"
    project.install("reinject").write({".claude/recipes/a/recipe.yml": manifest})
    row = json.loads(project.hookgen("list", "--json").stdout)["recipes"][-1]
    assert (row["name"], row["events"], row["default"]) == ("a", ["Stop"], False)


def test_other_handler_types_are_wired_and_unwired(project):
    project.hookgen("init", "--yes", *SMALL)
    kinds = ["agent", "http", "mcp_tool", "prompt"]
    for kind in kinds:
        project.hookgen("new", kind, "--event", "Stop", "--type", kind)
    groups = project.json(".claude/settings.json")["hooks"]["Stop"]
    assert [group["hooks"][0]["type"] for group in groups] == kinds
    project.hookgen("uninstall", "--yes")
    assert set(project.snapshot()) == {f".claude/recipes/{kind}/recipe.yml" for kind in kinds}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["x", "--event", "SessionStart", "--type", "http"], "takes no http handler"),
        (["x", "--event", "Notification", "--type", "prompt"], "takes no prompt handler"),
        (["x", "--event", "pretooluse"], "Did you mean PreToolUse?"),
        (["x", "--event", "Stop", "--matcher", "Bash"], "takes no matcher"),
        (["x", "--event", "Stop", "--type", "http", "--command", "true"], "does not go with"),
        (["guard", "--event", "Stop"], "one of hookgen's recipes"),
        (["../x", "--event", "Stop"], "cannot name a recipe"),
    ],
)
def test_what_cannot_work_is_refused(project, arguments, message):
    before = project.install("reinject").snapshot()
    done = project.hookgen("new", *arguments, check=False)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert project.snapshot() == before
