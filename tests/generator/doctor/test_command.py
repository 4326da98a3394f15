import json
import re
from typing import get_args

import pytest

from hookgen.doctor.findings import Id
from tests.support.doctor import SETTINGS, command, http, on
from tests.support.project import CLAUDE
from tests.support.template import ROOT

pytestmark = pytest.mark.usefixtures("forked")

# Trying a recipe is slow, and the same in every scope.
FEWER = {"project": [], "local": ["--recipes", "reinject"], "user": ["--recipes", "guard"]}


@pytest.mark.parametrize("scope", FEWER)
@pytest.mark.slow
def test_a_fresh_init_is_healthy(project, scope):
    project.hookgen("init", "--yes", "--scope", scope, *FEWER[scope])

    result = json.loads(project.hookgen("doctor", "--json", "--claude", CLAUDE).stdout)

    assert [one for one in result["findings"] if one["level"] != "note"] == []
    assert {(one["status"], one["scope"]) for one in result["recipes"]} == {("ok", scope)}
    assert {(one["ours"], one["scope"]) for one in result["hooks"]} == {(True, scope)}


def test_the_screen_shows_hooks_and_faults_but_no_secret_or_escape(project):
    hooks = on(
        "PreToolUse", command("echo \x1b[2J"), http("https://a.example/T0K3N"), matcher="bash"
    )
    done = project.write({SETTINGS: hooks}).hookgen("doctor", check=False)

    assert done.returncode == 1
    assert "Hooks in force from .claude/settings.json (project)" in done.stdout
    assert "error: .claude/settings.json:5 hooks.PreToolUse[0].matcher" in done.stdout
    assert 'Write "Bash"' in done.stdout
    assert "T0K3N" not in done.stdout
    assert "\x1b" not in done.stdout


def test_json_has_its_documented_shape_and_a_warning_exits_0(project):
    project.write({SETTINGS: on("Stop", command(timeout=5000))})
    result = json.loads(project.hookgen("doctor", "--json").stdout)
    manual = (ROOT / "docs" / "doctor.md").read_text()
    example = json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])

    assert result.keys() == example.keys()
    assert result["hooks"][0].keys() == example["hooks"][0].keys()
    assert result["findings"][0].keys() == example["findings"][0].keys()
    assert [one["id"] for one in result["findings"]] == [
        "timeout-in-milliseconds",
        "client-unknown",
    ]


def test_the_manual_lists_every_id():
    manual = (ROOT / "docs" / "doctor.md").read_text()
    section = manual[manual.index("## Findings") : manual.index("## JSON output")]
    assert tuple(re.findall(r"(?m)^\| `(\S+)` \|", section)) == get_args(Id)


@pytest.mark.parametrize("arguments", [["--live"], ["--claude", "nowhere"]])
def test_a_client_that_is_needed_and_missing(project, arguments):
    done = project.hookgen("doctor", *arguments, check=False)
    assert done.returncode == 1
    assert "--claude" in done.stderr
