import re

import pytest
import yaml

from hookgen.bundle.catalogue import Catalogue
from tests.support.doctor import SETTINGS, command, on
from tests.support.terminal import DOWN, Terminal

pytestmark = pytest.mark.usefixtures("forked")
PROJECT = {
    "pyproject.toml": '[project]\nname = "shop"\n\n[tool.ruff]\n',
    "package.json": {"scripts": {"test": "node --test"}},
}


@pytest.mark.slow
def test_enter_throughout_gives_what_yes_gives(project, new_project):
    terminal = Terminal(project.write(PROJECT), "init", env={"NO_COLOR": "1"})
    assert "● Python" in terminal.wait_for("Terraform").text
    assert terminal.finish(keep_pressing="\r") == 0
    assert "Next:" in terminal.text
    assert "? Which languages does the project use? python, javascript\n" in terminal.text
    assert not re.search(rb"\x1b\[(\d+;)*(3[0-8]|9[0-7])[;m]", terminal.raw)

    other = new_project("other").write(PROJECT)
    other.hookgen("init", "--yes")
    assert project.snapshot() == other.snapshot()


@pytest.mark.slow
def test_answers_count_and_only_the_chosen_recipes_ask(new_project):
    project = new_project(git=False)
    terminal = Terminal(project, "init", "--recipes", "guard")
    terminal.answer("Run git init?").answer("Terraform", DOWN * 2 + " ").answer("strict", DOWN)
    terminal.answer("Gemini", DOWN + " ")
    assert terminal.finish() == 0
    answers = yaml.safe_load(project.read(".copier-answers.yml"))
    assert (answers["languages"], answers["guard_level"]) == (["go"], "strict")
    assert "checks" not in answers
    assert answers["agents"] == ["claude", "codex"] and project.json(".codex/hooks.json")["hooks"]
    assert "hookgen doctor --fix" in " ".join(terminal.text.split())
    assert (project.root / ".git").is_dir()


def test_the_menu_shows_the_defaults_and_on_request_the_rest(project):
    recipes = Catalogue.bundled().recipes.values()
    defaults = [recipe for recipe in recipes if recipe.default]
    others = [recipe for recipe in recipes if not recipe.default]
    terminal = Terminal(project, "init", "--language", "go")

    screen = terminal.wait_for(f"to see {len(others)} more").text
    assert [recipe for recipe in recipes if recipe.summary in screen] == defaults
    screen = terminal.answer("to see", DOWN * len(defaults) + " ").wait_for(others[-1].summary).text
    assert [recipe for recipe in recipes if recipe.summary in screen] == others

    assert terminal.answer("What else", " ").finish(keep_pressing="\r") == 0
    chosen = yaml.safe_load(project.read(".copier-answers.yml"))["recipes"]
    assert chosen == sorted(recipe.name for recipe in [*defaults, others[0]])


@pytest.mark.slow
def test_a_recipe_whose_job_a_hook_does_can_be_left_out(project):
    line = "jq -r .tool_input.file_path | xargs npx prettier --write"
    project.write({SETTINGS: on("PostToolUse", command(line))})
    terminal = Terminal(project, "init", "--language", "go").answer("What should the hooks do?")
    assert "settings.json:6 (jq, prettier)" in terminal.wait_for("Leave format out?").text
    assert terminal.answer("Leave format out?", "y").finish(keep_pressing="\r") == 0
    chosen = yaml.safe_load(project.read(".copier-answers.yml"))["recipes"]
    assert chosen == [name for name in Catalogue.bundled().defaults if name != "format"]


@pytest.mark.slow
def test_ctrl_c_leaves_the_folder_as_it_was(new_project):
    project = new_project(git=False).write(PROJECT)
    terminal = Terminal(project, "init").answer("Run git init?").answer("Terraform")
    terminal.wait_for("What should the hooks do?").child.sendintr()
    assert terminal.finish() == 130
    assert "Traceback" not in terminal.text
    assert sorted(path.name for path in project.root.iterdir()) == sorted(PROJECT)


@pytest.mark.slow
def test_an_ignored_folder_offers_local_scope(project):
    project.write({".gitignore": ".claude/\n"}).commit()
    terminal = Terminal(project, "init", "--recipes", "reinject", "--language", "go")
    assert terminal.answer("Keep them to myself").finish(keep_pressing="\r") == 0
    assert "SessionStart" in project.json(".claude/settings.local.json")["hooks"]
    assert project.git("status", "--porcelain") == ""
