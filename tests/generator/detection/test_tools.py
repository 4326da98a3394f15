import os

import pytest

from hookgen.detection import detect
from recipes._runtime import patterns
from tests.support.detection import checks, triggered
from tests.support.formatting import provide

SETTINGS = "[tool.mypy]\n[tool.pyright]\n[tool.ruff]\n"
REFERENCES = {"files": [], "references": [{"path": "./tsconfig.app.json"}]}


@pytest.mark.parametrize(
    ("groups", "more", "expected"),
    [
        ('dev = ["ty"]\nmypy = ["mypy"]', {}, ["ty"]),
        ('dev = [{include-group = "a"}]\na = ["pyrefly>=1"]', {}, ["pyrefly"]),
        ('dev = ["ruff"]\na = ["mypy"]', {"Makefile": "a:\n\tuv sync --group a"}, ["ruff", "mypy"]),
        ('a = ["mypy"]\nb = ["basedpyright"]', {}, ["mypy", "basedpyright"]),
        ('dev = ["mypy-extensions", "ruff"]', {}, ["ruff"]),
        ('dev = ["ruff"]', {".venv/bin/pyright": ""}, ["ruff", "pyright"]),
        ('dev = ["ruff"]', {".github/workflows/a.yml": "pip install mypy"}, ["ruff", "mypy"]),
        ("", {"uv.lock": "version = 1"}, []),
        ("", {}, ["ruff", "mypy", "pyright"]),
    ],
)
def test_only_a_tool_that_the_set_up_installs_is_proposed(project, groups, more, expected):
    files = {"pyproject.toml": f"{SETTINGS}[dependency-groups]\n{groups}\n", **more}
    project.write(files)
    for program in project.root.glob(".venv/bin/*"):
        program.chmod(0o755)
    assert list(checks(project, {})) == expected


def test_oxlint_and_bun_test(project):
    files = {"package.json": {"devDependencies": {"oxlint": "1"}}, "tsconfig.json": {}}
    found = checks(project, {**files, "src/a/b.test.ts": 'import "bun:test"'})
    assert [check["run"].split()[0] for check in found.values()] == ["oxlint", "bun"]


@pytest.mark.parametrize("scripts", [{}, {"typecheck": "tsc --noEmit"}])
def test_a_tsconfig_with_only_references_is_built(project, scripts):
    found = checks(project, {"package.json": {"scripts": scripts}, "tsconfig.json": REFERENCES})
    assert [check["run"] for check in found.values()] == ["tsc --build"]


def test_tests_that_ci_leaves_out_are_left_out(project):
    files = {"pytest.ini": "[pytest]\n", "a.py": "", ".gitlab-ci.yml": "- pytest -m 'not e2e'"}
    assert checks(project, files)["pytest"]["run"] == 'pytest -q -m "not e2e"'


def test_a_workspaces_top_tests_the_members_that_it_uses(project):
    member = '[project]\nname = "{}"\n[tool.pytest]\n'
    files = {f"{name}/pyproject.toml": member.format(name) for name in "abc"}
    files |= {
        "pyproject.toml": 'dependencies = ["b"]\n[tool.pytest]\n',
        "b/test_b.py": "",
        "c/test_c.py": "",
    }
    found = checks(project, files)
    assert list(found) == ["pytest", "b-pytest", "c-pytest"]
    assert ["pytest" in triggered(found, f"{n}/m.py") for n in "abc"] == [
        True,
        True,
        False,
    ]


def test_a_linter_is_given_only_its_own_files(project):
    (ruff,) = checks(project, {"api/pyproject.toml": "[tool.ruff]\n"}).values()
    paths = ["api/a.py", "api/b/c.py", "api/README.md", "api/pyproject.toml", "d.py"]
    assert [one for one in paths if patterns.matches(ruff["paths"], one)] == paths[:2]
    assert [one for one in paths if patterns.matches(ruff["settings"], one)] == [paths[3]]


def test_a_generator_is_shown_and_not_run(project):
    found = detect(project.write({"go.mod": "", "buf.gen.yaml": ""}).root)
    assert '"fix": "buf generate"' in found.problems[0]
    assert "buf" not in str(found.checks(["go"]))


@pytest.mark.parametrize(
    ("program", "fetch"), [("pre-commit", "install-hooks"), ("prek", "prepare-hooks")]
)
def test_commit_hooks_are_proposed_once_they_need_no_download(
    new_project, monkeypatch, program, fetch
):
    hook = {"id": "a", "name": "a", "entry": "true", "language": "system"}
    remote = new_project("hooks").write({".pre-commit-hooks.yaml": [hook]}).commit()
    local = {**hook, "id": "b", "entry": "uvx tool"}
    repos = [
        {
            "repo": remote.root.as_uri(),
            "rev": remote.git("rev-parse", "HEAD").strip(),
            "hooks": [{"id": "a"}],
        },
        {"repo": "local", "hooks": [local]},
    ]
    project = new_project().write({"a.py": "", ".pre-commit-config.yaml": {"repos": repos}})
    provide(project, program)
    monkeypatch.setattr(os, "environ", dict(project.env))
    assert detect(project.root).problems[0].endswith(f"{program} {fetch}")
    project.run(program, fetch)
    (check,) = checks(project, {}).values()
    assert (check["run"], check["env"]) == (f"{program} run --files {{files}}", {"SKIP": "b"})
