"""The two promises: what a release made keeps working, and what it stored opens whole."""

import json
import shutil
import sys

import pytest
import yaml

from hookgen.bundle.catalogue import Catalogue
from hookgen.live.model import call
from tests.support.lifecycle import copier, require_in_history
from tests.support.project import Project
from tests.support.template import ROOT

pytestmark = [pytest.mark.usefixtures("forked"), pytest.mark.slow]

RELEASES = {"0.1.0": "fcd2357", "0.2.0": "5145bcc"}
DEFAULT = ["format", "gate", "guard", "notify", "reinject"]
OPTIONAL = ["approve", "audit", "background", "context", "env", "review", "rewrite", "secrets"]
RECIPES = sorted([*DEFAULT, *OPTIONAL, "snapshot"])
OWN_RECIPE = """
from recipes._runtime import BadInput, Decision, Event, Options


def run(event: Event, options: Options):
    again = Event(event.name, event.payload, event.folder)
    if (again.tool, again.file, again.cwd, again.project) != ("Bash", "", event.cwd, event.project):
        raise BadInput("the event has changed")
    assert event.session and event.config["version"] == 1 and event.so_far.verdict == ""
    if event.command == event.tool_input["command"] == options["refuse"]:
        return Decision("deny", "This project does not use yarn.", rule="no-yarn", files=[])
    return None
"""
CONFIGURATION = {
    "version": 1,
    "guard": {"protect": ["db/"], "rules": [{"command": "make deploy", "reason": "CI deploys."}]},
    "format": {"formatters": {"*.txt": ["sed", "-i", "s/  */ /g", "{file}"]}},
    "gate": {"checks": {"words": {"run": "! grep -n broken cart.txt", "paths": ["*.txt"]}}},
    "background": {"checks": {"slow": {"run": 'touch "$HOME/background-ran"'}}},
    "notify": {"min_seconds": 0},
    "approve": {"commands": ["touch"]},
    "rewrite": {"rules": [{"command": "touch typed", "add_args": ["added"]}]},
    "context": {"commands": ["echo The shop is open."]},
    "custom": {"no-yarn": {"refuse": "yarn install"}},
}
FILES = {
    ".claude/reminders.md": "Prices are kept in cents.\n",
    ".claude/hookgen.json": CONFIGURATION,
    ".gitignore": ".venv/\ntyped\nadded\n",
    ".venv/pyvenv.cfg": "",
    "db/schema.sql": "old\n",
    "cart.txt": "empty\n",
}
# Put together here, so that no scanner takes this file for a leak.
TOKEN = "gh" + "p_" + "k7Qz9Lm2Xw4Rt8Vb1Nc6Hj3Fd5Gs0Pa9Ye2U"


@pytest.fixture(scope="module", params=RELEASES)
def released(request, tmp_path_factory):
    """The command that starts a release, from a wheel that is built from the history."""
    builder = Project(tmp_path_factory.mktemp("release"), None, git=False)
    archive = builder.folder / "source.tar"
    commit = RELEASES[request.param]
    require_in_history(builder, commit)
    builder.git("-c", "safe.directory=*", "archive", "-o", archive, commit, cwd=ROOT)
    shutil.unpack_archive(archive, builder.root)
    builder.run(sys.executable, "-m", "hatchling", "build", "-t", "wheel")
    packages = builder.folder / "packages"
    shutil.unpack_archive(next(builder.root.glob("dist/*.whl")), packages, "zip")
    command = ["env", f"PYTHONPATH={packages}", sys.executable, "-m", "hookgen"]
    assert builder.run(*command, "--version").stdout == f"hookgen {request.param}\n"
    return command


class Installed:
    """A project that a release set up, with every recipe and one of its own."""

    def __init__(self, project, released, scope):
        self.project, self.arguments = project, []
        self.place = project.root
        project.write(FILES).commit()
        first = "project" if scope == "plugin" else scope
        project.run(*released, "init", "--yes", "--scope", first, "--recipes", ",".join(RECIPES))
        project.run(*released, "new", "no-yarn", "--event", "PreToolUse", "--matcher", "Bash")
        self.claude = (project.home if scope == "user" else project.root) / ".claude"
        project.write({self.claude / "recipes/no-yarn/recipe.py": OWN_RECIPE})
        self.folder = (project.root / ".git" if scope == "local" else self.claude) / "hookgen"
        self.answers = (project.root if first == "project" else self.folder) / ".copier-answers.yml"
        self.settings = self.claude / f"settings{'.local' if scope == 'local' else ''}.json"
        if scope == "plugin":
            self._ship(released)
        project.commit()
        self._run([call("Bash", command="yarn install")])
        self.runs = json.loads(project.run(*released, "log", "--json").stdout)
        assert self.runs
        self.stored = yaml.safe_load(self.answers.read_text())

    def _ship(self, released):
        self.place = self.project.root.parent / "market"
        self.project.run(*released, "plugin", self.place, "--name", "team", "--yes")
        self.project.run(*released, "uninstall", "--yes")
        for command in (["init"], ["add", "-A"], ["commit", "-m", "Ship"]):
            self.project.git(*command, cwd=self.place)
        self.folder, self.answers = self.place / "plugins/team", self.place / self.answers.name
        self.arguments = ["--plugin-dir", str(self.folder)]

    def _run(self, turns, **options):
        return self.project.client.run(
            turns,
            allow=["Write", "Bash(echo *)"],
            arguments=[*self.arguments, "--permission-mode", "default"],
            aside=lambda request: '{"ok": true}',
            **options,
        )

    def assert_nothing_is_lost(self):
        project = self.project
        answers = yaml.safe_load(self.answers.read_text())
        kept = {key: value for key, value in self.stored.items() if not key.startswith("_")}
        # An update adds the recipes that extend an installed one.
        for key in kept.keys() & {"recipes", "offered"}:
            assert set(kept.pop(key)) <= set(answers[key])
        assert {key: answers.get(key) for key in kept} == kept
        assert project.json(".claude/hookgen.json") == CONFIGURATION
        assert project.read(".claude/reminders.md") == FILES[".claude/reminders.md"]
        assert (self.claude / "recipes/no-yarn/recipe.py").read_text() == OWN_RECIPE
        runs = json.loads(project.hookgen("log", "--json").stdout)
        assert [_as_in(old, new) for old, new in zip(self.runs, runs, strict=True)] == self.runs

    def assert_everything_acts(self):
        project = self.project
        version = json.loads((self.folder / "installed.json").read_text())["version"]
        assert version == Catalogue.load(ROOT).version
        (project.home / "background-ran").unlink(missing_ok=True)

        def write(name, content):
            return call("Write", file_path=str(project.root / name), content=content)

        run = self._run(
            [
                call("Bash", command="yarn install"),
                call("Bash", command="make deploy"),
                call("Bash", command="touch typed"),
                write("db/new.sql", "new\n"),
                write("token.py", f'TOKEN = "{TOKEN}"\n'),
                write("cart.txt", "is   broken\n"),
                "Finished.",
                write("cart.txt", "is   mended\n"),
                "Repaired.",
            ]
        )
        assert [hook for hook in run.hooks() if hook["outcome"] != "success"] == []
        for said in ("does not use yarn", "CI deploys.", "1:is broken", "The shop is open."):
            assert said in run.shown()
        made = [
            name for name in ("added", "db/new.sql", "token.py") if (project.root / name).exists()
        ]
        assert (made, project.read("cart.txt")) == (["added"], "is mended\n")
        assert "Finished after" in json.dumps(run.hooks("Stop"))
        assert run.asides, "review asked no model"
        assert (project.home / "background-ran").exists()
        scripts = project.home.glob(f".claude/session-env/{run.session}/*")
        assert any("VIRTUAL_ENV" in script.read_text() for script in scripts)
        assert any(run.session in day.read_text() for day in project.state.glob("audit/*/*"))

        compaction = project.client.compact(run.session, arguments=self.arguments)
        told = json.dumps(compaction.hooks("SessionStart"))
        assert "Prices are kept in cents." in told and "before the compaction is saved" in told
        assert not [line for line in project.log() if '"error"' in json.dumps(line)]


def _as_in(old, new):
    """A later version's JSON, without the keys that it added."""
    if isinstance(old, dict):
        return {key: _as_in(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [_as_in(*pair) for pair in zip(old, new, strict=True)]
    return new


@pytest.mark.slow
@pytest.mark.parametrize("scope", ["project", "local", "user", "plugin"])
def test_an_installation_of_a_release_survives_both_updates(project, released, scope):
    installed = Installed(project, released, scope)
    before = shutil.copytree(project.home, project.folder / "before", symlinks=True)

    project.hookgen("update", "--yes", cwd=installed.place)
    installed.assert_nothing_is_lost()
    installed.assert_everything_acts()

    shutil.rmtree(project.home)
    shutil.copytree(before, project.home, symlinks=True)
    if scope in ("project", "plugin"):
        # Any verb of a newer hookgen offers its template to plain copier.
        project.hookgen("list")
        copier(project, "update", "--defaults", cwd=installed.place)
    else:
        # Copier cannot update a folder that is in no working tree, but settings can be older.
        settings = installed.settings.read_bytes()
        project.hookgen("update", "--yes")
        installed.settings.write_bytes(settings)
    installed.assert_nothing_is_lost()
    installed.assert_everything_acts()


def test_add_before_an_update_never_writes_a_handler_that_cannot_start(project, released):
    project.run(*released, "init", "--yes", "--recipes", "reinject")
    done = project.hookgen("add", "notify", check=False)
    assert done.returncode == 0 or "First run: hookgen update" in done.stderr
    assert "CLAUDE_PLUGIN_ROOT" not in project.read(".claude/settings.json")


def test_doctor_advises_a_command_that_repairs_an_older_releases_handlers(project, released):
    project.run(*released, "init", "--yes", "--recipes", "guard")
    project.commit()

    def advice():
        findings = json.loads(project.hookgen("doctor", "--json", check=False).stdout)["findings"]
        return {finding["fix"] for finding in findings if finding["id"] == "wiring-stale"}

    for fix in advice():
        words = fix.removeprefix("Run: hookgen ").split()
        project.hookgen(*words, *(["--yes"] if words == ["update"] else []))
    assert not advice()
