"""Installations that 0.2.0 made, from a wheel and from a git URL, update to this version."""

import json
import shutil

import pytest

from tests.support import hooks
from tests.support.distribution import install, wheel
from tests.support.lifecycle import copier, require_in_history
from tests.support.template import ROOT, copy_checkout

pytestmark = pytest.mark.slow
RELEASE = "5145bcc"
EDITED = ".claude/hookgen/recipes/guard/cli.py"


class Upgrade:
    """hookgen 0.2.0 in an environment, and a repository whose next tag is this checkout."""

    def __init__(self, project, way):
        require_in_history(project, RELEASE)
        self.project, self.way, self.source = project, way, project.home / "source"
        archive = project.folder / "release.tar"
        project.git("-c", "safe.directory=*", "archive", "-o", archive, RELEASE, cwd=ROOT)
        shutil.unpack_archive(archive, self.source)
        project.git("init", "-b", "main", cwd=self.source)
        self._release("v0.2.0")

    def upgrade(self):
        self.project.git("rm", "-rq", ".", cwd=self.source)
        shutil.copytree(copy_checkout(self.project), self.source, dirs_exist_ok=True)
        self._release("v99.0.0")
        # Any command of a newer hookgen offers a wheel's template to plain copier.
        self.run("list")

    def run(self, *arguments, **options):
        return self.project.run(self.program, *arguments, **options)

    def _release(self, tag):
        for step in (["add", "-A"], ["commit", "-qm", tag], ["tag", tag]):
            self.project.git(*step, cwd=self.source)
        url = f"git+file://{self.source}"
        built = wheel(self.project, self.source) if self.way == "wheel" else url
        self.program = install(self.project, built)


def answer(project, settings, event, **fields):
    payload = project.payload(event, **fields)
    [handler] = hooks.handlers_for(json.loads(settings.read_text()), event, payload)
    env = {**project.env, "CLAUDE_PROJECT_DIR": str(project.root)}
    if settings.name == "hooks.json":
        env["CLAUDE_PLUGIN_ROOT"] = str(settings.parents[1])
    return hooks.start(handler, json.dumps(payload).encode(), project.root, env)


def assert_bundled_and_guarding(project, folder, settings):
    assert [path.name for path in folder.glob("recipes/**/*.py")] == ["__init__.py"]
    call = {"tool_name": "Bash", "tool_input": {"command": "rm -rf ~"}}
    assert answer(project, settings, "PreToolUse", **call).decision == "deny"


@pytest.mark.parametrize("way", ["wheel", "git URL"])
def test_every_scope_updates_by_hookgen_and_by_plain_copier(project, new_project, way):
    hookgen = Upgrade(project, way)
    local, market = new_project("local"), new_project("market")
    claude, plugin = project.home / ".claude", market.root / "plugins/team"
    hookgen.run("init", "--yes")
    hookgen.run("init", "--yes", "--scope", "local", cwd=local.root)
    hookgen.run("plugin", ".", "--name", "team", "--yes", cwd=market.root)
    hookgen.run("init", "--yes", "--scope", "user")
    places = {
        "project": (
            project,
            project.root / ".claude/hookgen",
            project.root / ".claude/settings.json",
        ),
        "plugin": (market, plugin, plugin / "hooks/hooks.json"),
        "local": (local, local.root / ".git/hookgen", local.root / ".claude/settings.local.json"),
        "user": (new_project("elsewhere"), claude / "hookgen", claude / "settings.json"),
    }
    by_plugin = new_project("by-plugin")
    hookgen.run(
        "init", "--yes", "--marketplace", market.root, "--plugin", "team", cwd=by_plugin.root
    )
    hookgen.upgrade()

    hookgen.run("update", "--yes", cwd=by_plugin.root)
    hookgen.run("verify", cwd=by_plugin.root)
    assert "claude plugin install team@team" in by_plugin.read(".claude/settings.json")

    # Copier updates only what is in a working tree, as a user's dotfiles may be.
    for step in (["init"], ["add", "-A"], ["commit", "-qm", "Dotfiles"]):
        project.git(*step, cwd=claude)
    copier(project, "update", "--defaults", cwd=claude / "hookgen")
    assert_bundled_and_guarding(*places["user"])
    for scope in ("project", "plugin"):
        where, folder, settings = places[scope]
        copier(where.commit(), "update", "--defaults")
        assert_bundled_and_guarding(where, folder, settings)
        told = [answer(where, settings, "SessionStart", source="startup") for _ in range(2)]
        assert ["hookgen update" in said.message for said in told] == [scope == "project", False]
        where.git("reset", "--hard")
        where.git("clean", "-fd")

    for scope, (where, folder, settings) in places.items():
        hookgen.run("update", "--yes", cwd=where.root)
        assert_bundled_and_guarding(where, folder, settings)
        hookgen.run("verify", cwd=where.root)
        skills = plugin if scope == "plugin" else settings.parent
        assert (skills / "skills/hookgen/SKILL.md").is_file()
    assert local.git("status", "--porcelain") == ""


def test_an_edit_to_an_old_file_is_named_and_never_lost(project):
    hookgen = Upgrade(project, "git URL")
    hookgen.run("init", "--yes", "--recipes", "guard")
    mine = project.read(EDITED) + "# Mine.\n"
    project.write({EDITED: mine}).commit()
    hookgen.upgrade()
    start = project.git("rev-parse", "HEAD").strip()

    for by_copier, committed, verb in (
        (False, False, ["update", "--yes"]),
        (True, False, ["doctor", "--fix"]),
        (True, True, ["update", "--yes"]),
    ):
        project.git("reset", "--hard", start)
        project.git("clean", "-fd")
        if by_copier:
            copier(project, "update", "--defaults")
        if committed:
            project.commit().write({"later": ""}).commit()
        said = hookgen.run(*verb, check=False).stdout
        assert f"{EDITED} has your edits" in said or f"deleted {EDITED}" in said
        assert project.read(EDITED) == mine
        assert len(list(project.root.glob(".claude/hookgen/recipes/**/*.py"))) == 2
    assert EDITED in hookgen.run("verify", check=False).stdout

    (project.root / EDITED).unlink()
    assert EDITED not in hookgen.run("update", "--yes").stdout
    assert not (project.root / EDITED).exists()


def test_an_update_names_the_tests_that_reach_a_database_until_init_has_asked(project):
    hookgen = Upgrade(project, "git URL")
    manifest = '[project]\nname = "shop"\ndependencies = ["psycopg", "pytest"]\n'
    project.write({"pyproject.toml": manifest + "[tool.pytest.ini_options]\n", "test_a.py": ""})
    project.write({"settings.py": 'DATABASE_URL = "postgresql://localhost/shop"\n'})
    hookgen.run("init", "--yes", "--recipes", "gate")
    hookgen.upgrade()

    warning = "The check pytest could change real data: settings.py has the address"
    assert warning in hookgen.run("update", "--yes").stdout
    assert "pytest" in project.json(".claude/hookgen/defaults.json")["gate"]["checks"]
    hookgen.run("init", "--yes")
    assert "pytest" not in project.json(".claude/hookgen/defaults.json")["gate"]["checks"]
    assert warning not in hookgen.run("update", "--yes").stdout
