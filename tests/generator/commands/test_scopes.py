import json

import pytest

from hookgen.agents import launcher
from tests.support.lifecycle import INSTALLED_BUNDLE

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]


def every_verb(project, upstream, scope, folder, settings, env=None):
    def hookgen(*arguments):
        output = project.hookgen(*arguments, cwd="web", env=env).stdout
        assert project.git("status", "--porcelain") == ""
        return output

    project.write({"web/a.txt": "", "pyproject.toml": "[tool.ruff]\n"}).commit()
    hookgen("init", "--yes", "--scope", scope, "--template", upstream.root, "--recipes", "reinject")
    handler = json.loads(settings.read_text())["hooks"]["SessionStart"][0]["hooks"][0]
    assert launcher.parse(handler).folder == str(folder)
    hookgen("add", "notify")
    hookgen("new", "mine", "--event", "Stop")
    assert {"Notification", "Stop"} < json.loads(settings.read_text())["hooks"].keys()
    assert scope in hookgen("list")
    hookgen("remove", "notify", "--scope", scope)
    upstream.improve()
    hookgen("update", "--yes")
    assert "version two" in (folder / "hooks.bundle").read_text()
    hookgen("doctor")
    project.hookgen("uninstall", "--yes", cwd="web", env=env)
    assert not folder.exists()
    assert not settings.exists()


def test_local_scope_works_with_every_verb_and_never_shows_in_git(project, upstream):
    exclude = project.read(".git/info/exclude")
    settings = project.root / ".claude" / "settings.local.json"
    every_verb(project, upstream, "local", project.root / ".git" / "hookgen", settings)
    assert project.read(".git/info/exclude") == exclude


def test_user_scope_works_with_every_verb_and_honours_the_clients_folder(project, upstream):
    folder = project.home / "elsewhere"
    env = {"CLAUDE_CONFIG_DIR": str(folder)}
    every_verb(project, upstream, "user", folder / "hookgen", folder / "settings.json", env)
    assert not (project.home / ".claude").exists()


def test_local_scope_is_shared_by_a_repositorys_worktrees(project):
    project.commit().git("worktree", "add", "../feature")
    project.hookgen("init", "--yes", "--scope", "local", "--recipes", "reinject", cwd="../feature")
    assert (project.root / ".git" / "hookgen" / "hooks.bundle").exists()
    assert (project.root / ".claude" / "settings.local.json").exists()
    assert not (project.root / INSTALLED_BUNDLE).exists()


def test_project_scope_is_refused_in_the_home_folder(project):
    done = project.hookgen("init", "--yes", cwd=project.home, check=False)
    assert (done.returncode, "--scope user" in done.stderr) == (1, True)


def test_the_project_takes_the_skill_over_from_a_local_installation(project):
    skill = ".claude/skills/hookgen/SKILL.md"
    project.hookgen("init", "--yes", "--scope", "local", "--recipes", "reinject")
    assert "--git-common-dir" in project.read(skill)
    project.hookgen("init", "--yes", "--scope", "project", "--recipes", "reinject")
    project.hookgen("verify", "--scope", "local")
    project.hookgen("uninstall", "--yes", "--scope", "local")
    assert "python3 .claude/hookgen" in project.commit().git("show", f"HEAD:{skill}")
    assert "hookgen undo --forget" in project.hookgen("uninstall", "--yes").stdout
    assert not (project.root / ".claude/skills").exists()
