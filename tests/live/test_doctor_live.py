import json

import pytest

from hookgen import BUNDLE
from hookgen.bundle.catalogue import Catalogue
from hookgen.doctor import report
from hookgen.errors import HookgenError
from tests.support import receiver
from tests.support.doctor import SETTINGS, command, examine, group, managed_folder, write_script
from tests.support.project import CLAUDE

pytestmark = pytest.mark.usefixtures("forked")

RECIPES = list(Catalogue.load(BUNDLE).recipes)


def live(project, env=None):
    return report.as_json(examine(project, env=env, prove=True, claude=CLAUDE, live=True))


def failed(result):
    return {one["recipe"]: one["detail"] for one in result["recipes"] if one["status"] != "ok"}


def test_a_fresh_init_passes_and_nothing_of_the_users_is_passed_on_or_changed(project):
    project.hookgen("init", "--yes", "--recipes", "guard")
    seen = project.folder / "environments"
    write_script(project, project.bin / "claude", f'#!/bin/sh\nenv >> {seen}\nexec {CLAUDE} "$@"\n')
    settings = project.json(SETTINGS)
    settings["hooks"]["Stop"].append(group(command(f"touch {project.root}/theirs")))
    before = project.write({SETTINGS: settings}).snapshot(project.home)

    done = project.hookgen("doctor", "--live", env={"ANTHROPIC_API_KEY": "mine", "OTHER": "mine"})

    assert "guard ok " in " ".join(done.stdout.split())
    assert "=mine" not in seen.read_text()
    assert str(project.home) not in seen.read_text()
    assert project.snapshot(project.home) == before


@pytest.mark.slow
def test_every_recipe_takes_effect_and_the_teams_commands_and_addresses_are_left_alone(project):
    with receiver.listening() as (url, posts):
        checks = {"own": {"run": f"touch {project.root}/checked"}}
        project.install(*RECIPES, audit_url=url, checks=checks, review_type="agent")
        project.configure("hookgen.local.json", notify={"webhook_url": url})
        result = live(project, {"HOOKGEN_WEBHOOK_URL": url})

    assert failed(result) == {}
    assert len(result["recipes"]) == len(RECIPES)
    assert posts == []
    assert not (project.root / "checked").exists()


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ('"PreToolUse": [', '"PostToolUse": [', {"guard"}),
        ('"matcher": "', '"matcher": "Never', {"guard", "notify"}),
        (" PreToolUse;", " PreToolUse --only other;", {"guard"}),
        ("/.claude/hookgen", "/.claude/elsewhere", {"guard", "notify"}),
        ('"hooks": {', '"disableAllHooks": true, "hooks": {', {"guard", "notify"}),
        ('"hooks": {', '// ours\n"hooks": {', {"guard", "notify"}),
    ],
)
@pytest.mark.slow
def test_broken_wiring_fails_naming_the_recipe(project, old, new, broken):
    text = json.dumps(project.install("guard", "notify").json(SETTINGS), indent=2)
    assert old in text
    result = live(project.write({SETTINGS: text.replace(old, new)}))

    assert failed(result).keys() == broken
    named = [one["problem"].split()[0] for one in result["findings"] if one["id"] == "live-failed"]
    assert set(named) == broken


@pytest.mark.slow
def test_a_dead_guard_fails(project):
    project.install("guard", "notify")
    project.rebundle("recipes/guard/__init__.py", "def run(event, options): pass\n")
    done = project.hookgen("doctor", "--live", "--json", "--claude", CLAUDE, check=False)
    assert (done.returncode, failed(json.loads(done.stdout)).keys()) == (1, {"guard"})


@pytest.mark.parametrize("scope", ["local", "user"])
@pytest.mark.slow
def test_other_scopes(project, scope):
    project.hookgen("init", "--yes", "--scope", scope, "--recipes", "notify")
    assert [(one["status"], one["scope"]) for one in live(project)["recipes"]] == [("ok", scope)]


@pytest.mark.slow
def test_an_installed_plugin(project):
    project.hookgen("plugin", "../market", "--name", "kit", "--yes", "--recipes", "notify")
    project.client.command("plugin", "marketplace", "add", "../market")
    [market] = json.loads((project.home / SETTINGS).read_text())["extraKnownMarketplaces"]
    project.client.command("plugin", "install", f"kit@{market}")

    result = live(project)

    assert [(one["status"], one["scope"]) for one in result["recipes"]] == [("ok", "plugin")]
    assert result["findings"] == []


def test_with_nothing_installed_there_is_nothing_to_prove(project):
    assert [one["id"] for one in live(project)["findings"]] == ["not-installed"]


def test_managed_settings_that_choose_the_model_stop_it(project):
    policy = {"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}
    project.write({managed_folder(project) / "managed-settings.json": policy})
    with pytest.raises(HookgenError, match="cannot run"):
        examine(project, claude=CLAUDE, live=True)
