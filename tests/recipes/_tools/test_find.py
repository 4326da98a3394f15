import os

import pytest

from recipes import _tools


@pytest.fixture
def find(project, monkeypatch):
    monkeypatch.setenv("PATH", f"{project.bin}{os.pathsep}.")
    monkeypatch.chdir(project.root)

    def relative(program, folder=".", top=project.root):
        found = _tools.find(program, str(top / folder), str(top))
        return found and os.path.relpath(found, project.root)

    return relative


def install(project, *paths):
    for path in paths:
        project.write({path: "#!/bin/sh\n"})
        (project.root / path).chmod(0o755)


def test_the_nearest_copy_wins_and_path_comes_last(project, find):
    install(project, "api/.venv/bin/lint", "node_modules/.bin/lint", "web/vendor/bin/pint")
    project.link("lint", "/bin/true")
    project.link("other", "/bin/true")

    assert find("lint", "api/src") == "api/.venv/bin/lint"
    assert find("lint", "web") == "node_modules/.bin/lint"
    assert find("pint", "web") == "web/vendor/bin/pint"
    assert find("other").endswith("bin/other")


def test_nothing_above_the_repository_or_on_a_relative_path_is_used(project, find):
    install(project, "../.venv/bin/lint", "lint")
    assert find("lint") == ""
    assert find("./lint") == "lint"


def test_a_linked_worktree_borrows_from_the_main_one(project, find):
    tree = project.folder / "linked"
    project.commit().git("worktree", "add", "-q", tree)
    install(project, "api/venv/bin/lint")
    assert find("lint", "api", tree) == "api/venv/bin/lint"


def test_windows_takes_scripts_and_shims(project, find, monkeypatch):
    monkeypatch.setattr(_tools, "WINDOWS", True)
    install(project, "node_modules/.bin/tsc", "node_modules/.bin/tsc.cmd", ".venv/Scripts/ruff.exe")
    assert find("tsc") == "node_modules/.bin/tsc.cmd"
    assert find("ruff") == find("ruff.exe") == ".venv/Scripts/ruff.exe"
