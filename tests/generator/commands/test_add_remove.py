import json

import pytest

from tests.support.lifecycle import REINJECT, SMALL, runs_version_two

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]


def test_add_works_straight_after_init_and_updates_nothing_else(project, whole_upstream):
    whole_upstream.init()
    whole_upstream.improve()
    project.write({"web/a.txt": ""}).hookgen("add", "guard", "-d", "guard_level=strict", cwd="web")
    assert project.tool("Read", file_path=".env").decision == "deny"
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


def test_an_edit_is_carried_over_and_removing_the_edited_recipe_loses_nothing(project):
    project.hookgen("init", "--yes", "--recipes", "notify")
    edited = "recipes/notify/display.py"
    mine = project.bundled(edited) + "# mine\n"
    assert "carried over" in project.rebundle(edited, mine).hookgen("add", "reinject").stdout
    assert (project.bundled(edited), bool(project.bundled(REINJECT))) == (mine, True)

    before = project.snapshot()
    done = project.hookgen("remove", "notify", check=False)
    assert (done.returncode, "hooks.bundle" in done.stderr) == (1, True)
    assert project.snapshot() == before


def test_a_mistyped_name_gets_a_suggestion(project):
    assert "hookgen init" in project.hookgen("add", "guard", check=False).stderr
    project.hookgen("init", "--yes", *SMALL)
    done = project.hookgen("remove", "reinjet", check=False)
    assert (done.returncode, "Did you mean reinject?" in done.stderr) == (2, True)
