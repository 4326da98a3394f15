import os
from unittest import mock

import pytest

from hookgen.bundle.catalogue import Catalogue
from hookgen.doctor import similar
from tests.support.doctor import SCRIPT, SETTINGS, command, on


@pytest.mark.parametrize(
    ("event", "line", "script", "recipes"),
    [
        ("PostToolUse", "npx prettier --write .", "", ["format"]),
        ("PostToolUse", "npx prettier --check .", "", []),
        ("PostToolUse", SCRIPT, 'ruff format "$1"\nruff check "$1"', ["format", "lint"]),
        ("PostToolUse", SCRIPT, "# Unlike prettier, this only logs.\ndate", []),
        ("Stop", '"$(git rev-parse --show-toplevel)/hook.sh"', "gofmt -w .", ["format"]),
        ("Stop", "pnpm test", "", ["gate"]),
        ("SessionStart", "echo 'Run pytest and prettier.'", "", []),
        ("PreToolUse", SCRIPT, r"grep -E 'rm\s+-rf' && exit 2", ["guard"]),
        ("PreToolUse", SCRIPT, 'rm -f "$lock"', []),
        ("Notification", "notify-send Claude", "", ["notify"]),
    ],
)
def test_a_hook_with_a_recipes_job(project, event, line, script, recipes):
    project.write({SETTINGS: on(event, command(line)), "hook.sh": script})
    with mock.patch.dict(os.environ, project.env, clear=True):
        assert sorted(similar.existing_hooks(project.root, Catalogue.bundled())) == recipes


@pytest.mark.usefixtures("forked")
@pytest.mark.slow
def test_with_yes_init_names_the_hook_once_and_keeps_the_recipe(project):
    project.write({SETTINGS: on("Notification", command("notify-send T0K3N"))})
    said = project.hookgen("init", "--yes", "--recipes", "notify").stdout
    assert "(notify-send) seems to do the same job as notify" in said
    assert "hookgen remove notify" in said and "Installed notify" in said and "T0K3N" not in said
    assert "same job" not in project.hookgen("init", "--yes").stdout
