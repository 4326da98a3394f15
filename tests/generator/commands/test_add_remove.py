import json

import pytest

from tests.support.lifecycle import SMALL, runs_version_two

pytestmark = pytest.mark.usefixtures("forked")


def test_add_works_straight_after_init_and_updates_nothing_else(project, whole_upstream):
    whole_upstream.init()
    whole_upstream.improve()
    project.write({"web/a.txt": ""}).hookgen("add", "guard", "-d", "guard_level=strict", cwd="web")
    assert project.tool("Write", file_path=".env", content="").decision == "deny"
    assert "onFailure" in project.read(".claude/settings.json")
    assert not runs_version_two(project)


def test_removing_every_extra_gives_back_a_default_init(project):
    project.write({"pyproject.toml": "[tool.ruff]\n"}).hookgen("init", "--yes")
    default = project.snapshot()
    recipes = json.loads(project.hookgen("list", "--json").stdout)["recipes"]
    extras = [recipe["name"] for recipe in recipes if not recipe["default"]]
    project.hookgen("add", *extras)
    project.fire("UserPromptSubmit")
    project.hookgen("remove", ",".join(extras))
    assert project.snapshot() == default
    assert not (project.root / ".claude/hookgen/recipes/secrets").exists()


def test_remove_keeps_an_edited_file_but_unwires_it(project):
    project.hookgen("init", "--yes", "--recipes", "notify")
    edited = ".claude/hookgen/recipes/notify/terminal.py"
    output = project.write({edited: "# mine\n"}).hookgen("remove", "notify").stdout
    assert edited in output
    assert project.read(edited) == "# mine\n"
    assert "Notification" not in project.json(".claude/settings.json")["hooks"]


def test_a_mistyped_name_gets_a_suggestion(project):
    assert "hookgen init" in project.hookgen("add", "guard", check=False).stderr
    project.hookgen("init", "--yes", *SMALL)
    done = project.hookgen("remove", "reinjet", check=False)
    assert (done.returncode, "Did you mean reinject?" in done.stderr) == (2, True)
