import pytest

from tests.support.checks import noted, runs

LINT = {
    "run": "printf '%s\\n' {files} >> \"$HOME/runs\"; ! grep -rHn '^bad' --include='*.py' {files}",
    "paths": ["*.py"],
    "settings": ["lint.toml"],
}


def test_files_are_the_turns_own_and_a_change_of_settings_checks_all(project, gate):
    project.write({"api/gone.py": "", "api/old.py": "bad\n"})
    gate.checks(lint={**LINT, "cwd": "api", "paths": ["api/*.py"]})
    project.write({"api/mine.py": "bad\n"})
    assert gate.turn_in(project.root, {"api/gone.py": None}).silent
    assert gate.turn({"api/$(x);é.py": "", "api/-a.py": "", "api/b.md": "", "app.py": ""}).silent
    assert runs(project) == ["$(x);é.py", "./-a.py"]

    assert "old.py" in gate.turn({"lint.toml": ""}).context
    assert runs(project)[2:] == ["."]


def test_a_run_on_some_files_forgets_nothing_of_the_others(project, gate):
    project.write({"a.py": "bad a\n", "b.py": "bad b\n"})
    gate.checks(lint=LINT)
    gate.check()
    assert gate.turn({"a.py": "good\n"}).silent
    assert "already failing" in gate.turn({"b.py": "bad b\ngood\n"}).message
    assert gate.turn({"a.py": "bad a\n"}).context


@pytest.mark.parametrize("commits", [True, False])
def test_a_failure_that_went_with_its_file_is_new_when_it_returns(project, gate, commits):
    project.write({"a.py": "bad\n"})
    gate.checks(lint=LINT)
    gate.check()
    assert gate.turn_in(project.root, {"a.py": None}).silent
    if commits:
        project.commit()
    assert gate.turn({"a.py": "bad\n"}).context


def test_a_failure_that_names_no_file_is_new_when_it_returns(gate):
    gate.checks(lint={"run": "! grep -q bad {files}", "paths": ["*.py"]})
    assert gate.turn({"app.py": "bad\n"}).context
    assert gate.turn({"app.py": "good\n"}).silent
    assert gate.turn({"app.py": "bad again\n"}).context


def test_a_fix_runs_first_on_the_turns_files_and_never_before_a_commit(project, gate):
    gate.checks(lint={**LINT, "fix": "sed -i s/bad/mended/ {files}; false"})
    project.write({"mine.py": "bad\n"})
    assert gate.turn({"app.py": "bad\n"}).silent
    assert (project.read("app.py"), project.read("mine.py")) == ("mended\n", "bad\n")
    assert project.tool("Bash", command="git commit -am Work").decision == "deny"


def test_what_a_generator_writes_is_checked_and_its_failure_counts(project, gate):
    schema = {"run": "true", "fix": "grep . a.proto > gen.py", "paths": ["*.proto"]}
    gate.checks(schema=schema, lint=LINT)
    assert "gen.py" in gate.turn({"a.proto": "bad\n"}).context
    assert "schema (`" in gate.turn({"a.proto": ""}).context


def test_a_fix_leaves_an_unfinished_merge_alone(project, gate):
    fixer = {"run": "true", "fix": "sed -i 1s/^/fixed/ {files}", "paths": ["*.py"]}
    gate.checks(lint=fixer, schema={"run": "true ", "fix": noted("generator")["run"]})
    project.git("switch", "-c", "theirs")
    project.write({"app.py": "theirs\n", "brought.py": "theirs\n"}).commit().git("switch", "main")
    project.write({"app.py": "ours\n"}).commit().fire("UserPromptSubmit")
    project.git("merge", "theirs", check=False)
    project.write({"new.py": "\n"}).fire("Stop")

    fixed = [name for name in ("app.py", "brought.py", "new.py") if "fixed" in project.read(name)]
    assert fixed == ["new.py"] and runs(project) == []


def test_text_in_any_script_comes_through(gate):
    gate.checks(
        tests={"run": "python3 -c \"print('✓ café 项目'); exit(1)\"", "env": {"LC_ALL": "C"}}
    )
    assert "\n✓ café 项目\n" in gate.turn({"app.py": "1"}).context
