import json

import pytest

from recipes._runtime import Event, verbs

pytestmark = pytest.mark.usefixtures("forked")


def test_it_shows_each_stage_and_runs_nothing(project):
    screen = project.install("guard").hookgen("explain", "sudo touch made; cat .env").stdout
    for expected in ("touch made", "read", "deny", '"off": ["secret-read"]'):
        assert expected in screen
    assert not (project.root / "made").exists()


def test_it_uses_the_configuration_around_the_folder(project):
    project.install("guard").configure(guard={"protect": ["api/"]}).write({"api/a": ""})
    report = json.loads(project.hookgen("explain", "--json", "tee a", cwd="api").stdout)
    assert (report["decision"], report["rule"]) == ("ask", "protected-path")
    assert report["commands"] == [["tee", "a"]]
    assert report["effects"][0]["paths"] == [str(project.root / "api" / "a")]


def test_it_works_before_anything_is_installed(project):
    screen = project.hookgen("explain", "ls").stdout
    assert "no objection" in screen
    assert "not installed" in screen


def test_the_generated_folder_gives_the_same_answer_to_an_edit(project):
    rule = {"content": "TODO", "reason": "Finish it.\x1b[2J"}
    project.install("guard").configure(guard={"rules": [{"content": "("}, rule]})
    arguments = ["explain", "--file", "a.py", "--content", "- TODO"]

    screen = project.hookgen(*arguments).stdout

    assert screen == project.run("python3", ".claude/hookgen", *arguments).stdout
    for expected in ("deny", "Finish it.", "guard.rules[0].content is not a regular expression"):
        assert expected in screen
    assert "\x1b" not in screen
    assert not (project.root / "a.py").exists()


def test_it_says_when_the_installed_guard_is_another(project):
    project.install("guard").rebundle("recipes/guard/planning.py", "# Edited.\n")
    done = project.hookgen("explain", "--json", "--tool", "Read", "--file", ".env")
    assert json.loads(done.stdout)["rule"] == "secret-read"
    assert "may answer otherwise" in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["ls", "--file", "a"],
        ["ls", "--content", "a"],
        ["--tool", "Read"],
        ["--tool=a", "--input=[]"],
    ],
)
def test_a_call_that_is_not_whole_is_a_usage_error(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        verbs.run("explain", arguments, Event("", {"cwd": "/"}))
    assert "error: " in capsys.readouterr().err


REFUSES_YARN = """
from recipes._runtime import Decision

open("ran", "w").close()

def run(event, options):
    print("Looking.")
    if event.commands[0][0] == "wipe":
        return Decision(updated_input=event.with_command("cat .env"))
    return Decision("deny", "Use pnpm.", rule="no-yarn") if event.commands[0][0] == "yarn" else None
"""


def test_own_recipes_run_only_on_request_and_before_the_guard(project):
    def explained(*arguments):
        report = json.loads(project.hookgen("explain", "--json", *arguments).stdout)
        return report["decision"], report["rule"], [r["recipe"] for r in report["own_recipes"]]

    project.install("guard").write(
        {
            ".env": "API_TOKEN=abc123def456ghi789\n",
            ".claude/recipes/a/recipe.yml": "name: a\nevents: [{event: PreToolUse, matcher: Bash}]",
            ".claude/recipes/a/recipe.py": REFUSES_YARN,
            ".claude/recipes/b/recipe.yml": "events:\n- event: PreToolUse\n  matcher: Edit",
            ".claude/recipes/b/recipe.py": "1 / 0",
        }
    )
    assert "--run-hooks" in project.hookgen("explain", "yarn").stdout
    assert not (project.root / "ran").exists()

    assert explained("--run-hooks", "sudo yarn") == ("deny", "no-yarn", ["a"])
    assert explained("--run-hooks", "ls") == ("pass", None, ["a"])
    assert explained("--run-hooks", "wipe") == ("deny", "secret-read", ["a"])
    screen = project.hookgen("explain", "--run-hooks", "--tool", "Edit", "--file", "a").stdout
    assert "ZeroDivisionError" in screen
