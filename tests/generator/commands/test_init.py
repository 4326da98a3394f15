import json
import re
import shutil

import pytest
import yaml

from hookgen.bundle.catalogue import Catalogue
from tests.support.lifecycle import SMALL, after_compaction, copier
from tests.support.template import BIN, ROOT, copy_template

pytestmark = pytest.mark.usefixtures("forked")
REMINDERS = {".claude/reminders.md": "Prices are kept in cents.\n"}
PYPROJECT = '[project]\nname = "shop"\n\n[tool.ruff]\n\n[tool.pytest.ini_options]\n'
SETTINGS = ".claude/settings.json"
GIT = shutil.which("git")
DEFAULTS = sorted(name for name, recipe in Catalogue.load(ROOT).recipes.items() if recipe.default)


def answers(project, name=".copier-answers.yml"):
    return yaml.safe_load(project.read(name))


def test_it_shows_what_it_found_and_a_second_run_changes_nothing(project):
    project.write({"pyproject.toml": PYPROJECT, "web/package.json": {"name": "web"}})
    output = project.hookgen("init", "--yes", cwd="web").stdout
    assert "pyproject.toml" in output
    assert "subfolder (web) gets no hooks" in output
    assert answers(project)["languages"] == ["python", "javascript"]
    assert answers(project)["recipes"] == DEFAULTS
    installed = project.snapshot()
    for name, content in installed.items():
        assert str(project.folder).encode() not in content, name

    assert "nothing changed" in project.hookgen("init", "--yes").stdout
    assert project.snapshot() == installed


@pytest.mark.slow
def test_a_second_run_takes_what_is_new_but_not_what_was_declined(project):
    project.write({"pyproject.toml": PYPROJECT, "Cargo.toml": '[package]\nname = "a"\n'})
    project.hookgen("init", "--yes", "--recipes", "gate", "--language", "python")
    project.write({"go.mod": "module shop\n", "main.go": "package main\n"})
    project.hookgen("init", "--yes")
    assert answers(project)["languages"] == ["python", "go"]
    commands = str(project.json(".claude/hookgen/defaults.json")["gate"]["checks"])
    assert "go test" in commands
    assert "cargo" not in commands


@pytest.mark.slow
def test_in_an_empty_repository_the_usual_checks_stay_dormant(project):
    project.hookgen("init", "--yes", "--language", "python,typescript")
    assert "pytest" in str(answers(project)["checks"])
    project.fire("UserPromptSubmit")
    project.write({"notes.py": "x = 1\n"})
    assert not project.fire("Stop").context


@pytest.mark.slow
def test_settings_keep_their_link_and_their_mode(project):
    real = project.home / "shared.json"
    real.write_text('{"model": "x"}')
    real.chmod(0o640)
    (project.root / ".claude").mkdir()
    (project.root / SETTINGS).symlink_to(real)
    project.hookgen("init", "--yes", *SMALL)
    assert (project.root / SETTINGS).is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert list(json.loads(real.read_text())) == ["model", "hooks", "sandbox"]


@pytest.mark.parametrize(
    ("files", "arguments", "status", "message"),
    [
        ({}, [], 2, "--yes"),
        (
            {SETTINGS: '{\n  "a": 1,\n}\n'},
            ["--yes"],
            1,
            "settings.json, line 2: the file has a trailing comma",
        ),
        ({SETTINGS: '{"model": 5}'}, ["--yes"], 1, "model"),
        ({}, ["--yes", "--recipes", "gaurd"], 2, "Did you mean guard?"),
        ({}, ["--yes", "--language", "pyhton"], 2, "Did you mean python?"),
        ({}, ["--yes", "--data", "guard_level=max"], 2, "relaxed, standard, strict"),
        ({}, ["--yes", "--data", "gate_commit=maybe"], 2, "true or false"),
        ({}, ["--yes", "--data", 'checks={"a": {"run": 5}}'], 2, "checks"),
        ({}, ["--yes", "--data", "packages=wbe"], 2, "no folder wbe"),
        ({}, ["--yes", "--template", "no/such/place"], 1, "Cannot get the template"),
        ({".gitignore": ".claude/\n"}, ["--yes"], 1, "--scope local"),
        ({".claude/hookgen/__main__.py": "mine"}, ["--yes", *SMALL], 1, "__main__.py"),
        ({".claude/reminders.md/x": "", SETTINGS + "/x": ""}, ["--yes"], 1, "settings.json"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(project, files, arguments, status, message):
    before = project.write(files).snapshot()
    done = project.hookgen("init", *arguments, check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert message in done.stderr
    assert project.snapshot() == before


def test_a_dry_run_shows_the_files_and_the_settings_diff(project):
    before = project.write({SETTINGS: {"model": "x"}}).snapshot(project.home)
    output = project.hookgen("init", "--yes", "--dry-run", *SMALL).stdout
    rows = [line for line in output.splitlines() if line.startswith("  create  .claude/hookgen/")]
    assert len(rows) == 1 and rows[0].endswith(" files)")
    assert '+  "hooks": {' in output
    assert project.snapshot(project.home) == before


@pytest.mark.parametrize("rule", [".claude/", ".claude", ".claude/*", ".claude/**", ".*"])
@pytest.mark.slow
def test_unignore_shares_the_hooks_and_nothing_else(project, rule):
    project.write({".gitignore": f"{rule}\n!.gitignore\n", ".claude/private.md": "x"})
    project.hookgen("init", "--yes", "--unignore", *SMALL)
    tracked = set(project.commit().git("ls-files").split())
    assert tracked == set(project.snapshot()) - {".claude/private.md"}
    project.hookgen("uninstall", "--yes")
    assert project.read(".gitignore") == f"{rule}\n!.gitignore\n"


def test_a_broad_ignore_rule_hides_no_generated_file(project):
    project.write({".gitignore": "hooks/\n_*\n*.toml\n"}).hookgen("init", "--yes", *SMALL)
    after_compaction(project)
    project.write({".claude/hookgen.local.json": {}})
    tracked = set(project.commit().git("ls-files").split())
    assert tracked == set(project.snapshot()) - {".claude/hookgen.local.json"}


@pytest.mark.slow
def test_each_settings_file_that_git_ignores_is_named(project):
    project.write({".gitignore": "*.json\n!/.claude/*.json\n!/.codex/*\n"})
    output = project.hookgen("init", "--yes", *SMALL, "--agents", "claude,codex,gemini").stdout
    assert re.findall(r"Git ignores (.*),", output) == [
        ".gemini/settings.json (.gitignore:1:*.json)"
    ]


def test_files_that_were_there_before_stay_the_users(project):
    mine = {".claude/reminders.md": "Mine.\n", ".claude/hookgen.json": '{"disable": []}'}
    project.write(mine).hookgen("init", "--yes", *SMALL)
    assert {name: project.read(name) for name in mine} == mine


def test_nothing_is_created_through_a_link_that_was_there_before(project):
    project.write({".claude/a": ""})
    (project.root / ".claude" / "reminders.md").symlink_to("../later.md")
    project.hookgen("init", "--yes", *SMALL)
    assert not (project.root / "later.md").exists()


def test_outside_git_it_works_and_can_start_a_repository(new_project):
    project = new_project(git=False)
    assert "git init" in project.hookgen("init", "--yes", *SMALL).stdout
    assert not (project.root / ".git").exists()
    output = project.hookgen("init", "fresh", "--yes", "--git-init", *SMALL).stdout
    assert output.endswith(f"cd {project.root}/fresh && {BIN}/hookgen doctor --live\n")
    assert (project.root / "fresh" / ".git").is_dir()
    assert (project.root / "fresh" / SETTINGS).is_file()


def test_an_empty_git_folder_further_up_is_not_the_project(new_project):
    project = new_project(git=False)
    (project.root.parent / ".git").mkdir()
    project.hookgen("init", "--yes", *SMALL)
    assert (project.root / SETTINGS).is_file()
    assert not (project.root.parent / ".claude").exists()


def test_the_authors_interpreter_is_not_committed(project):
    (project.bin / "python3").rename(project.bin / "python")
    (project.bin / "python3").write_text("#!/bin/sh\nexit 9\n")
    (project.bin / "python3").chmod(0o755)
    project.hookgen("init", "--yes", *SMALL)
    assert answers(project)["python"] == "python3"
    assert "cents" in after_compaction(project.write(REMINDERS)).context


@pytest.mark.slow
def test_plain_copier_renders_and_says_how_to_wire(project):
    template = copy_template(project.home / "template")
    done = copier(project, "copy", "--defaults", "-d", "recipes=[reinject]", template, ".")
    assert "hookgen doctor --fix" in done.stderr
    project.hookgen("doctor", "--fix")
    assert "cents" in after_compaction(project.write(REMINDERS)).context


@pytest.mark.slow
def test_it_starts_git_at_most_30_times(project):
    count = project.folder / "count"
    project.write({project.bin / "git": f'#!/bin/sh\necho >> "{count}"\nexec {GIT} "$@"\n'})
    (project.bin / "git").chmod(0o755)
    packages = ",".join(f"p{number}" for number in range(20))
    project.write({"pyproject.toml": PYPROJECT} | {f"{name}/a": "" for name in packages.split(",")})
    project.run(
        BIN / "hookgen", "init", "--yes", "--agents=claude,gemini", f"-dpackages={packages}"
    )
    assert 0 < len(count.read_text()) <= 30


@pytest.mark.slow
def test_agents_that_the_repository_shows_and_packages_are_wired_and_unwired(project):
    before = project.write({".gemini/settings.json": "{}\n", "web/package.json": {}}).snapshot()
    project.hookgen("init", "--yes", "--recipes", "guard", "--data", "packages=web")
    assert answers(project)["agents"] == ["claude", "gemini"]
    assert project.json(".gemini/settings.json")["hooks"]
    assert "../.claude/hookgen" in project.read(f"web/{SETTINGS}")

    done = project.hookgen("init", "--yes", "--agents", "Codex,claude", "--data", "packages=")
    assert re.search(r"\s/hooks\b", done.stdout), "Codex must be told to trust them"
    assert project.read(".gemini/settings.json") == "{}\n"
    assert project.json(".codex/hooks.json")["hooks"]
    assert not (project.root / "web" / ".claude").exists()
    project.hookgen("uninstall", "--yes")
    assert project.snapshot() == before and not (project.root / ".codex").exists()
