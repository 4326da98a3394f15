import os
import time

import pytest

pytestmark = pytest.mark.usefixtures("forked")

MANIFEST = "name: mine\nsummary: Mine.\nevents:\n  - {event: PreToolUse, matcher: Bash}\n"
FILE = ".claude/recipes/mine/recipe.yml"


def told(project):
    return project.fire("SessionStart", source="startup").message


def conversation(project, name, days_old):
    folder = project.state / "sessions" / name
    folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder, (time.time() - days_old * 86400,) * 2)
    return folder


def test_many_newer_conversations_do_not_prune_one_that_may_be_open(project):
    project.install("guard")
    for number in range(250):
        conversation(project, f"newer-{number}", 0)
    folders = [
        conversation(project, "open", 3),
        conversation(project, project.session, 30),
        conversation(project, "closed", 8),
    ]
    assert told(project) == ""
    assert [folder.exists() for folder in folders] == [True, True, False]


@pytest.mark.slow
def test_a_change_to_what_an_own_recipe_asks_for_is_told_until_it_is_wired(project):
    project.hookgen("init", "--yes", "--recipes", "guard")
    project.write({FILE: MANIFEST, ".claude/recipes/mine/recipe.py": "def run(e, o): pass\n"})
    assert "recipe.yml" in told(project)
    project.hookgen("doctor", "--fix", check=False)
    assert told(project) == ""

    reworded = MANIFEST.replace("Mine.", "Ours.").replace("events:", "events:  # Why.\n")
    assert told(project.write({FILE: "\ufeff" + reworded.replace("\n", "\r\n")})) == ""
    project.session = "second"
    assert "doctor --fix" in told(project.write({FILE: MANIFEST.replace("Bash", "Write")}))
    (project.root / FILE).unlink()
    project.session = "third"
    assert "doctor --fix" in told(project)


def test_a_handler_that_an_update_needs_and_the_settings_lack_is_told(project):
    settings = project.install("guard").json(".claude/settings.json")
    del settings["hooks"]["PreToolUse"]
    message = told(project.write({".claude/settings.json": settings}))
    assert "PreToolUse hook" in message and message.endswith("Run: hookgen update")
    assert told(project) == ""
