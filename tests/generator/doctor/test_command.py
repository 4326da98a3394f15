import json
import re

import pytest

from hookgen.doctor import report
from tests.support.doctor import SETTINGS, command, documented_ids, examine, http, on, write_script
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
    manual = (ROOT / "docs" / "troubleshooting.md").read_text()
    example = json.loads(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1])

    assert result.keys() == example.keys()
    assert result["hooks"][0].keys() == example["hooks"][0].keys()
    assert result["findings"][0].keys() == example["findings"][0].keys()
    assert [one["id"] for one in result["findings"]] == [
        "timeout-in-milliseconds",
        "client-unknown",
    ]


def test_every_id_in_the_manual_can_be_reported():
    """`tests.support.doctor.examine` checks the reverse."""
    source = "".join(file.read_text() for file in (ROOT / "generator").rglob("*.py"))
    assert [id for id in documented_ids() if f'"{id}"' not in source] == []


@pytest.mark.parametrize("arguments", [["--live"], ["--claude", "nowhere"]])
def test_a_client_that_is_needed_and_missing(project, arguments):
    done = project.hookgen("doctor", *arguments, check=False)
    assert done.returncode == 1
    assert "--claude" in done.stderr


@pytest.mark.parametrize(
    ("handler", "shown"),
    [
        (command("false -H 'Authorization: Bearer T0K3N' https://a.example/T0K3N"), "false"),
        (command("KEY=T0K3N sh ./alert.sh T0K3N | cat"), "alert.sh, cat"),
        (command("sh -c './alert.sh --to=T0K3N'"), "alert.sh"),
        (command("./alert.sh", args=["T0K3N"]), "alert.sh"),
        (command("curl https://a.example/T0K3N", args=[]), "curl"),
        (command("$env:KEY='T0K3N'; alert", shell="powershell"), "a command"),
        (command("KEY=T0K3N alert 'unclosed"), "a command"),
    ],
)
def test_no_argument_of_a_hook_is_shown(project, handler, shown, capsys):
    write_script(project, "alert.sh", '#!/bin/sh\necho "cannot use $1" >&2; exit 3\n')
    result = examine(project.write({SETTINGS: on("Stop", handler)}), run_hooks=True)
    report.show_hooks(result)
    report.show_findings(result.findings)
    assert "T0K3N" not in capsys.readouterr().out + str(report.as_json(result))
    assert report.as_json(result)["hooks"][0]["runs"] == shown
