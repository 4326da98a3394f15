import json
import shutil

import pytest

from hookgen import BUNDLE
from hookgen.bundle.catalogue import Catalogue
from hookgen.live import probes
from hookgen.live.scratch import ScratchProject
from tests.support.doctor import SETTINGS, examine, faults, findings, write_script
from tests.support.project import HOOK_PYTHON, Project

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]

RECIPES = list(Catalogue.load(BUNDLE).recipes)
HOOKS = ".claude/hookgen"


@pytest.fixture(scope="module")
def initialised(tmp_path_factory):
    first = Project(tmp_path_factory.mktemp("initialised"), None)
    first.hookgen("init", "--yes", "--recipes", "notify,reinject")
    return first.root


@pytest.fixture
def project(project, initialised):
    shutil.copytree(initialised, project.root, dirs_exist_ok=True)
    return project


def outcomes(project, **options):
    return {one.recipe: one.status for one in examine(project, prove=True, **options).outcomes}


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recipe_has_probes(recipe):
    found = probes.load(recipe)
    assert found.live
    assert bool(found.passes) == bool(found.acts)


@pytest.mark.slow
def test_every_recipe_passes_its_self_test_and_leaves_no_trace(new_project):
    project = new_project("all").install(*RECIPES)
    project.configure(gate={"checks": {"own": {"run": f"touch {project.root}/checked"}}})
    before = project.snapshot(project.home)

    result = examine(project, prove=True)

    expected = {name: "ok" if probes.load(name).acts else "skipped" for name in RECIPES}
    assert {one.recipe: one.status for one in result.outcomes} == expected, result.findings
    assert project.snapshot(project.home) == before


@pytest.mark.slow
def test_a_probe_gets_all_of_the_defaults_but_the_projects_options(new_project, tmp_path_factory):
    project = new_project("all").install(*RECIPES)
    top = tmp_path_factory.mktemp("stage")
    stage = ScratchProject(top, project.root / HOOKS, HOOK_PYTHON, "gate")
    staged = json.loads((stage.folder / "defaults.json").read_text())
    assert staged.keys() == project.json(f"{HOOKS}/defaults.json").keys() - {*RECIPES, "scope"}


@pytest.mark.slow
def test_a_recipe_that_does_nothing_fails_its_self_test(project):
    project.rebundle("recipes/reinject/__init__.py", "def run(event, options): pass\n")
    edited, failed = findings(project, prove=True, run_hooks=True)
    assert (failed.level, failed.id, edited.id) == ("error", "recipe-failed", "file-edited")
    assert "reinject" in failed.problem
    assert "should act on" in failed.problem


@pytest.mark.slow
def test_a_recipe_that_objects_to_everything_fails_its_self_test(project):
    code = "from recipes._runtime import Decision\nrun = lambda *_: Decision(message='no')\n"
    project.rebundle("recipes/notify/__init__.py", code)
    assert "should pass" in findings(project, prove=True, run_hooks=True)[-1].problem


@pytest.mark.slow
def test_a_disabled_recipe_and_one_of_the_projects_own_are_not_failures(project):
    project.hookgen("new", "mine", "--event", "Notification")
    project.write({".claude/recipes/mine/recipe.py": f"open({str(project.root / 'ran')!r}, 'w')"})
    project.configure(disable=["reinject"])
    assert outcomes(project) == {"notify": "ok", "reinject": "off", "mine": "skipped"}
    assert faults(project) == []
    assert not (project.root / "ran").exists()


def test_stale_wiring_is_named_and_fixed_and_other_hooks_stay(project):
    settings = project.json(SETTINGS)
    theirs = {"matcher": "bash", "hooks": [{"type": "command", "command": "true"}]}
    settings["hooks"]["PreToolUse"] = [theirs]
    del settings["hooks"]["Notification"]

    assert faults(project, settings) == ["error matcher-never-matches", "error wiring-stale"]
    assert "notify" in findings(project)[1].problem
    assert faults(project, fix=True) == ["error matcher-never-matches"]
    assert project.json(SETTINGS)["hooks"]["PreToolUse"] == [theirs]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("hooks.bundle", None),
        ("hooks.bundle", "a = 1\n" + "<" * 7 + " ours\n"),
        ("defaults.json", "{"),
        ("hooks/hooks.json", None),
        ("installed.json", None),
    ],
)
@pytest.mark.slow
def test_a_damaged_file_is_named_and_fixed(project, name, content):
    file = project.root / HOOKS / name
    file.unlink() if content is None else file.write_text(content)

    [finding] = findings(project, prove=True)

    assert (finding.id, finding.place.file) == ("file-damaged", file)
    assert faults(project, fix=True) == []


@pytest.mark.parametrize("name", ["defaults.json", "hooks/hooks.json", "config.schema.json"])
@pytest.mark.parametrize("value", [5, {"Stop": [5], "SessionStart": [5]}])
@pytest.mark.slow
def test_generated_json_of_the_wrong_shape_is_damage(project, name, value):
    keys = ("dispatch", "hooks", "properties", "shipped")
    project.write(
        {f"{HOOKS}/{name}": {**project.json(f"{HOOKS}/{name}"), **dict.fromkeys(keys, value)}}
    )
    assert faults(project, prove=True) == ["error file-damaged"]


def test_handlers_whose_installation_is_gone(project):
    shutil.rmtree(project.root / HOOKS)
    (project.root / ".copier-answers.yml").unlink()
    assert faults(project) == ["error not-installed"]


def test_fix_leaves_settings_that_it_cannot_read(project):
    text = "// ours\n" + project.read(SETTINGS)
    assert faults(project, text, fix=True) == ["error fix-failed", "error file-dropped"]
    assert project.read(SETTINGS) == text


def test_ignored_hooks(project):
    assert faults(project.write({".gitignore": "hookgen/\n"})) == ["warning script-ignored"]


@pytest.mark.parametrize(
    ("config", "key", "fix"),
    [
        ({"reinject": {"comits": 3}}, "reinject.comits", '"commits"'),
        ({"notfiy": {}}, "notfiy", '"notify"'),
        ({"reinject": {"commits": "3"}}, "reinject.commits", "a whole number"),
        ({"disable": ["notfiy"]}, "disable[0]", '"notify"'),
        ({"version": 2}, "version", "1"),
        ({"notify": {"webhook_url": "https://example.com/a"}}, "notify.webhook_url", "local"),
        ("{,}", None, "JSON"),
    ],
)
def test_bad_configuration(project, config, key, fix):
    [finding] = findings(project.write({".claude/hookgen.json": config}))
    assert (finding.level, finding.id, finding.place.key) == ("error", "bad-config", key)
    assert fix in finding.fix


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"guard": {"protect": ["café/"]}}'.encode("cp1252"), "not UTF-8"),
        (b"{}" + b" " * 1_000_000, "larger than"),
    ],
    ids=["cp1252", "large"],
)
def test_configuration_that_would_do_as_settings_but_that_the_hooks_ignore(project, content, cause):
    (project.root / ".claude/hookgen.json").write_bytes(content)
    [finding] = findings(project)
    assert (finding.level, finding.id) == ("error", "bad-config")
    assert cause in finding.problem


def test_null_and_personal_values_are_good_configuration(project):
    personal = {"webhook_url": "https://example.com/a"}
    assert faults(project.configure("hookgen.local.json", disable=None, notify=personal)) == []


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (f'sleep 0.15; exec {HOOK_PYTHON} "$@"', []),
        ("exit 127", ["error interpreter-unusable"]),
        (
            f'exec {HOOK_PYTHON} -c "import sys; sys.version_info = (3, 8); $4"',
            ["error interpreter-unusable"],
        ),
    ],
)
def test_the_interpreter(project, script, expected):
    (project.bin / "python3").unlink()
    for name in ("python3", "python", "py"):
        write_script(project, project.bin / name, f"#!/bin/sh\n{script}\n")
    assert faults(project) == expected


def test_a_personal_value_in_a_file_that_git_tracks(project):
    project.configure("hookgen.local.json", reinject={"file": "../notes.md"})
    assert faults(project) == []
    project.git("add", "--force", ".claude/hookgen.local.json")
    (project.root / ".claude/hookgen.local.json").touch()
    [finding] = findings(project)
    assert (finding.id, finding.place.key) == ("bad-config", "reinject.file")


@pytest.mark.parametrize(
    ("config", "tool"),
    [
        (
            {"format": {"formatters": {"*.txt": ["no-such-formatter", "{file}"]}}},
            "no-such-formatter",
        ),
        ({"gate": {"checks": {"lint": {"run": "no-such-linter ."}}}}, "no-such-linter"),
    ],
)
@pytest.mark.slow
def test_a_missing_formatter_or_check(new_project, config, tool):
    project = new_project("all").install(*RECIPES).configure(**config).write({"a.txt": ""})
    named = [one for one in findings(project) if tool in one.problem]
    assert [(one.id, one.level != "note") for one in named] == [("recipe-problem", True)]


@pytest.mark.slow
def test_fix_wires_a_plain_copier_copy(new_project):
    project = new_project("plain").install("reinject")
    (project.root / SETTINGS).unlink()
    assert "error wiring-stale" in faults(project)
    assert faults(project, fix=True) == []
    assert "SessionStart" in json.loads(project.read(SETTINGS))["hooks"]


@pytest.mark.slow
def test_no_probe_passes_a_recipe_that_does_nothing(new_project):
    project = new_project("all").install(*RECIPES)
    for name in RECIPES:
        if source := project.bundled(f"recipes/{name}/__init__.py"):
            silent = source + "\nrun = lambda event, options: None\n"
            project.rebundle(f"recipes/{name}/__init__.py", silent)
    assert set(outcomes(project, run_hooks=True).values()) == {"failed", "skipped"}
