import pytest

from hookgen.bundle import inquiry
from recipes._checks.check import Check
from tests.support.checks import noted, runs


@pytest.mark.slow
def test_only_the_changed_package_is_checked_with_its_own_tools(project, gate):
    example = {"run": "pytest -q", "paths": ["api/"], "cwd": "api", "timeout": 120}
    project.write({"api/.venv/bin/pytest": '#!/bin/sh\necho "in ${PWD##*/}"; test ! -e a.py\n'})
    (project.root / "api/.venv/bin/pytest").chmod(0o755)
    gate.checks(**{"api-tests": example}, web=noted("web", paths=["web/"]))

    assert gate.turn({"README.md": "text\n"}).silent
    assert "\nin api\n" in gate.turn({"api/a.py": "x\n"}).context
    assert runs(project) == []


@pytest.mark.slow
def test_the_quick_checks_come_first_and_a_failure_spares_the_rest(project, gate):
    gate.checks(tests=noted("tests"), lint=noted("lint", "grep good {files}"))
    assert gate.turn({"app.py": "bad\n"}).context
    assert runs(project) == ["lint"]


@pytest.mark.slow
def test_an_unrepaired_failure_does_not_hide_the_other_checks(project, gate):
    gate.checks(lint={"run": "grep good {files}"}, tests={"run": "! grep bad app.py"})
    assert "lint (`" in gate.turn({"app.py": "bad\n"}).context
    assert "tests (`" in gate.again({}).context


@pytest.mark.parametrize(
    ("settings", "covered", "left"),
    [
        ({}, "bin/deploy uv.lock a.j2 requirements.txt tests/data/a.md", "README.md LICENSE"),
        (
            {},
            "templates/mail.md src/news.py CMakeLists.txt",
            "docs/a.txt docs/a.png tests/README.md",
        ),
        ({"paths": ["api/", "!api/x"]}, "api/run api/t/a.json", "api/README.md api/x web/a.py"),
        ({"paths": ["api/**"], "settings": ["ci/"]}, "api/a ci/a", "api/a.rst ci/a.md"),
        ({"paths": ["*.py", "*.md", "!old/"]}, "a.py docs/a.md", "a.rst old/a.md"),
        ({"paths": ["api/"], "prose": True}, "api/README.md", "README.md"),
    ],
)
def test_any_change_but_prose_concerns_the_checks_of_its_folder(tmp_path, settings, covered, left):
    check = Check("tests", {"run": "true", "cwd": ".", "timeout": 1, **settings}, str(tmp_path))
    assert list(filter(check.covers, f"{covered} {left}".split())) == covered.split()


@pytest.mark.slow
def test_prose_after_checked_work_runs_nothing(project, gate):
    gate.checks(tests=noted("tests"))
    gate.turn({"app.py": "1"})
    project.write({"mine.py": "1"})
    assert gate.turn({"README.md": "text"}).silent and runs(project) == ["tests"]


@pytest.mark.slow
def test_a_pass_stands_for_the_same_content_committed_or_not(project, gate):
    gate.checks(tests=noted("tests", paths=["*.py"]))
    gate.turn({"app.py": "one\n"})
    project.commit()
    gate.turn({"app.py": "two\n"})
    gate.turn({"app.py": "one\n", "README.md": "text\n"})
    assert runs(project) == ["tests"] * 2

    gate.checks(tests=noted("stricter", paths=["*.py"]))
    gate.turn({"app.py": "two\n"})
    assert runs(project)[2:] == ["stricter"]


@pytest.mark.slow
def test_a_repeated_command_runs_once_and_watches_both_sets_of_paths(project, gate):
    gate.checks(java=noted("build", paths=["*.java"]), kotlin=noted("build", paths=["*.kt"]))
    gate.turn({"A.java": "1", "B.kt": "1"})
    gate.again({"B.kt": "2"})
    assert runs(project) == ["build"] * 2


@pytest.mark.slow
def test_a_check_sleeps_until_the_project_has_what_it_needs(project, gate):
    needs = {"files": ["*.toml", "*.cfg"], "contains": {"a.toml": "[x]", "b": ""}, "tool": "lint"}
    gate.checks(lint={"run": ["lint"], "needs": needs, "must_pass": True})
    assert gate.turn({"app.py": "1"}).silent
    assert gate.turn({"a.toml": "[x]\n"}).silent

    project.link("lint", "/bin/false")
    assert gate.turn({"a.toml": "[y]\n"}).silent
    assert gate.turn({"a.toml": "[x]\n"}).context


@pytest.mark.slow
def test_a_usual_check_runs_only_where_the_repository_shows_it(project, gate):
    project.link("ruff")
    gate.checks()
    assert gate.turn({"app.py": "import os\n"}).silent

    project.write({"ruff.toml": ""}).commit()
    assert gate.turn({"README.md": "text\n"}).silent
    assert "F821" in gate.turn({"app.py": "print(re)\n"}).context

    for number, options in enumerate(
        [{"off": ["ruff"]}, {"usual": False}, {"checks": {"ruff": {"run": "true"}}}]
    ):
        gate.checks(options)
        assert gate.turn({"app.py": f"import os  # {number}\n"}).silent


@pytest.mark.slow
def test_a_usual_check_takes_the_form_that_the_projects_tasks_show(project, gate):
    project.link("terraform", "/bin/true")
    project.link("tofu", "/bin/false")
    project.write({".terraform/a": "", "Makefile": "plan:\n\ttofu plan\n"})
    gate.checks()
    assert "tofu validate" in gate.turn({"main.tf": "# new\n"}).context


@pytest.mark.slow
def test_usual_tests_that_reach_a_database_are_not_started(project, gate):
    project.link("pytest")
    test = "import os\ndef test_a():\n    open(os.environ['HOME'] + '/ran', 'w').close()\n"
    settings = {"requirements.txt": "psycopg\n", "settings.py": "URL = 'postgresql://db/app'\n"}
    project.write({"pytest.ini": "", "test_a.py": test, **settings})
    gate.checks()
    assert "settings.py has the address" in gate.turn({"page.html": "new"}).message
    assert not (project.home / "ran").exists()

    gate.checks(pytest={"run": "pytest -q"})
    assert gate.turn({"page.html": "newer"}).silent
    assert (project.home / "ran").exists()


@pytest.mark.slow
def test_doctor_hears_what_would_keep_a_check_from_running(project, gate, monkeypatch):
    gate.checks(
        {"off": ["tpyo"]},
        fine={"run": "cd . && A=1 true"},
        absent={"run": "A=1 no-such-linter ."},
        asleep={"run": "x", "needs": {"files": ["go.mod"]}},
        astray={"run": "true", "cwd": "gone"},
        endless={"run": "true", "timeout": 900},
        empty={"timeout": 5},
    )
    monkeypatch.setattr("os.environ", project.env)
    found = inquiry.ask(project.root / ".claude" / "hookgen", "gate.diagnose", project.root)

    expected = ["no-such-linter is not", "go.mod", "no folder", "900 s", "no `run`", "tpyo"]
    assert [item["level"] for item in found] == ["warning", "note", *["warning"] * 4]
    assert all(part in item["problem"] for part, item in zip(expected, found, strict=True))
