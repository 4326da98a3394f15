"""A clone's files, links and answers take no command outside it, and have nothing run."""

import hashlib
import json
import shutil

import pytest
import yaml

from tests.support.lifecycle import INSTALLED_BUNDLE, SMALL

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]
ANSWERS, RECORD = ".copier-answers.yml", ".claude/hookgen/installed.json"
URL = "https://hooks.invalid/fork.git"


def answer(project, **answers):
    project.write({ANSWERS: yaml.safe_dump(yaml.safe_load(project.read(ANSWERS)) | answers)})


def link(project, name, target):
    path = project.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


@pytest.fixture
def outside(project):
    folder = project.home / "private"
    project.write({folder / "file": "{}"})
    yield folder
    assert project.snapshot(folder) == {"file": b"{}"}


def test_uninstall_deletes_nothing_that_the_record_names_elsewhere(project, outside):
    project.install("reinject").write({"mine.json": "{}"})
    link(project, ".claude/hookgen/linked", outside / "file")
    known, record = hashlib.sha256(b"{}").hexdigest(), project.json(RECORD)
    for key, top in (("files", "../.."), ("written_once", "..")):
        names = [f"{top}/mine.json", f"{top}/../../private/file", str(outside / "file")]
        record[key] |= dict.fromkeys(names, known)
    record["files"]["linked"] = known
    project.write({RECORD: record}).commit().hookgen("uninstall", "--yes")
    assert project.read("mine.json") == "{}"


@pytest.mark.parametrize(
    ("name", "target"),
    [
        (".claude", ""),
        (".claude/hookgen", ""),
        (".claude/hookgen/recipes", ""),
        (".claude/settings.json", "file"),
        (".claude/.gitignore", "file"),
        (".claude/.gitignore", "new"),
        (".claude/.gitignore", "../code/shop/.git/config"),
        (".codex", ""),
    ],
)
def test_init_follows_no_committed_link(project, outside, name, target):
    link(project, name, outside / target)
    config = project.commit().read(".git/config")
    done = project.hookgen("init", "--yes", *SMALL, "--agents", "claude,codex", check=False)
    assert (done.returncode, f"{name} is a symbolic link" in done.stderr) == (1, True)
    assert (project.git("status", "--porcelain"), project.read(".git/config")) == ("", config)


@pytest.mark.parametrize(
    ("name", "target"),
    [(RECORD, "../../drafts/installed.json"), (".claude/hookgen", "../drafts")],
)
@pytest.mark.parametrize("verb", ["init", "uninstall"])
def test_a_committed_link_costs_no_file_inside_the_repository(project, name, target, verb):
    link(project, name, target)
    before = project.commit().write({"drafts/installed.json": "{}"}).snapshot()
    done = project.hookgen(verb, "--yes", check=False)
    assert (done.returncode, f"{name} is a symbolic link" in done.stderr) == (1, True)
    assert project.snapshot() == before


def test_the_users_link_does_not_vouch_for_a_committed_one_behind_it(project, outside):
    link(project, "shared.json", outside / "file")
    link(project.commit(), ".claude/settings.json", "../shared.json")
    assert "shared.json is a" in project.hookgen("init", "--yes", *SMALL, check=False).stderr


def test_a_plugin_takes_no_file_through_a_committed_link(project, outside):
    project.install("reinject").write({".claude/recipes/a/recipe.yml": "name: a\n"})
    link(project, ".claude/recipes/a/key", outside / "file")
    project.commit()
    done = project.hookgen("plugin", "../market", "--name", "team", "--yes", check=False)
    assert "key is a symbolic link" in done.stderr


@pytest.mark.parametrize(
    "answers",
    [
        {"scope": "plugin", "plugin": {"name": "../../../private"}},
        {
            "scope": "plugin",
            "plugin": {"name": "a", "own": [{"name": "b", "sources": {"../c": ""}}]},
        },
        {"packages": ["../../private"]},
        {"recipes": "guard"},
        {"checks": 5},
        {"json_style": {}},
        {"settings_before": {"file": 3}},
        {"settings_before": {"file": '{"model": "x"}'}},
        {"settings_before": {"/hooks": '"Stop": []'}},
        {"settings_before": {"files": {".codex/hooks.json": []}}},
    ],
)
@pytest.mark.parametrize("verb", ["update", "uninstall"])
def test_answers_that_lead_out_or_have_the_wrong_shape_are_refused(project, outside, answers, verb):
    answer(project.install("reinject"), **answers)
    done = project.hookgen(verb, "--yes", check=False)
    assert (done.returncode, f"{ANSWERS}, at " in done.stderr) == (1, True)


def test_answers_cannot_set_what_the_template_works_out(project):
    project.hookgen("init", "--yes", *SMALL)
    before = project.snapshot()
    answer(project, prefix="src/", hookgen_version="9", generated=["README.md"])
    project.hookgen("init", "--yes")
    assert project.snapshot() == before


def test_the_python_in_the_answers_is_not_run(project):
    project.write({"python": '#!/bin/sh\ntouch "$HOME/ran"\n'})
    (project.root / "python").chmod(0o755)
    project.write({ANSWERS: "hookgen_format: 1\npython: ./python\nrecipes: [reinject]\n"})
    assert "./python, which was not tried" in project.hookgen("init", "--yes").stdout
    assert not (project.home / "ran").exists()


def test_a_remote_template_needs_each_users_consent(project, upstream):
    upstream.improve()
    project.git("config", "--global", f"url.{upstream.root}.insteadOf", URL)
    project.hookgen("init", "--yes", "--template", URL, *SMALL)
    shutil.rmtree(project.home / ".local" / "share")
    (project.root / INSTALLED_BUNDLE).unlink()
    before, trace = project.snapshot(), project.home / "trace"
    for verb in (["init", "--yes"], ["add", "notify"], ["doctor", "--fix"]):
        done = project.hookgen(*verb, check=False, env={"GIT_TRACE": str(trace)})
        assert "--trust-template" in done.stdout + done.stderr
    assert project.snapshot() == before and "hooks.invalid" not in trace.read_text()

    assert URL in project.hookgen("update", "--check", check=False).stdout
    project.hookgen("add", "notify", "--trust-template")
    project.hookgen("remove", "notify")
    assert "version two" in project.read(INSTALLED_BUNDLE)


def test_a_template_inside_the_clone_needs_consent_even_from_update(project, upstream):
    shutil.move(upstream.root, project.install("reinject").root / "tools")
    answer(project, _src_path="./tools", _commit="HEAD")
    for verb in (["update", "--yes"], ["plugin", "../market", "--name", "team", "--yes"]):
        assert "--trust-template" in project.hookgen(*verb, check=False).stderr


def test_a_template_cannot_write_into_the_git_directory(project, upstream):
    planted = "templates/output/{{= '.git' }}/hooks/post-commit"
    project.write({upstream.root / planted: "echo\n"})
    upstream.commit()
    project.hookgen("init", "--yes", "--template", upstream.root, *SMALL, check=False)
    assert not (project.root / ".git" / "hooks" / "post-commit").exists()


def test_a_version_that_is_no_version_does_not_crash(project):
    project.install("reinject")
    project.write(
        {RECORD: json.dumps({**project.json(RECORD), "version": ["x"], "written_once": 1})}
    )
    project.hookgen("uninstall", "--yes")
    assert not (project.root / ".claude" / "hookgen").exists()
