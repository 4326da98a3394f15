"""Plugins and the personal scopes, in the real client."""

import json
import shutil
from dataclasses import replace

import pytest

from hookgen.live.model import call
from tests.support.template import copy_checkout

pytestmark = [pytest.mark.usefixtures("forked"), pytest.mark.slow]


def claude(project, *arguments):
    done = project.client.command("plugin", *map(str, arguments))
    assert done.returncode == 0, done.stdout + done.stderr


def install(project, marketplace, plugin):
    claude(project, "validate", "--strict", marketplace)
    claude(project, "marketplace", "add", marketplace)
    claude(project, "install", plugin)


def guard_refuses(project, client=None, **options):
    project.write({".env": "TOKEN=1\n"})
    run = (client or project.client).run(
        [call("Bash", command=f"echo x > '{project.root}/.env'")], **options
    )
    return project.read(".env") == "TOKEN=1\n" and "deny" in run.hooks("PreToolUse")[0]["stdout"]


def read_only_copy(project, plugin):
    version = json.loads((plugin / ".claude-plugin" / "plugin.json").read_text())["version"]
    copy = shutil.copytree(plugin, project.folder / "cache" / version)
    project.run("chmod", "-R", "a-w", copy)
    return ["--plugin-dir", str(copy)]


def test_a_generated_marketplace_guards_an_unrelated_repository(project, new_project):
    project.hookgen("init", "--yes")
    project.hookgen("new", "no-yarn", "--event", "PreToolUse")
    project.configure(custom={"no-yarn": {"refuse": ["yarn"]}})
    project.hookgen("plugin", "../market", "--name", "team", "--yes")
    market, other = project.root.parent / "market", new_project("other")
    claude(other, "validate", "--strict", market / "plugins" / "team")
    assert guard_refuses(other, arguments=read_only_copy(other, market / "plugins" / "team"))

    install(other, market, "team@team")
    assert guard_refuses(other)

    other.link("ruff")
    other.configure(guard={"protect": ["db/"]}).write({"db/a.sql": "old"})
    run = other.client.run(
        [
            call("Bash", command="yarn install"),
            call("Bash", command="echo new > db/a.sql"),
            call("Write", file_path=str(other.root / "a.py"), content="import os\nx  =  1\n"),
        ]
    )
    assert "does not use yarn" in run.shown()
    assert other.read("db/a.sql") == "old"
    # Nothing here shows that the repository uses ruff, so it neither formats nor checks.
    assert (other.read("a.py"), len(run.requests)) == ("import os\nx  =  1\n", 4)


def test_this_repository_is_a_marketplace(project):
    copy = copy_checkout(project)
    assert guard_refuses(project, arguments=read_only_copy(project, copy))
    claude(project, "validate", "--strict", copy / ".claude-plugin" / "plugin.json")
    install(project, copy, "hookgen@hookgen")
    assert guard_refuses(project)


def test_personal_scopes_reach_a_subfolder(project):
    in_subfolder = replace(project.write({"web/a.txt": ""}).client, project=project.root / "web")
    for scope in ("local", "user"):
        project.hookgen("init", "--yes", "--scope", scope, "--recipes", "guard")
        assert guard_refuses(project, in_subfolder)
        project.hookgen("uninstall", "--yes")


def test_four_copies_give_one_alert_one_formatting_and_one_check(project):
    for scope in ("user", "local", "project"):
        project.hookgen("init", "--yes", "--scope", scope)
    counts = project.folder / "counts"
    project.configure(
        notify={"min_seconds": 0},
        format={"formatters": {"*.txt": ["sh", "-c", f"echo format >> '{counts}'", "{file}"]}},
        gate={"checks": {"count": {"run": f"echo check >> '{counts}'"}}},
    ).commit()

    run = project.client.run(
        [call("Write", file_path=str(project.root / "a.txt"), content="a")],
        arguments=["--plugin-dir", str(project.root / ".claude" / "hookgen")],
    )

    assert counts.read_text().split() == ["format", "check"]
    assert sorted("Finished" in hook["stdout"] for hook in run.hooks("Stop")) == [0, 0, 0, 1]
    runs = json.loads(project.hookgen("log", "--json").stdout)
    ran = [(one["event"], step["recipe"]) for one in runs for step in one["recipes"]]
    assert (ran.count(("PreToolUse", "guard")), ran.count(("Stop", "gate"))) == (4, 1)
