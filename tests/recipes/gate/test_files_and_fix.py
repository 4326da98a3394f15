import pytest

from tests.support import calls
from tests.support.checks import noted, runs

pytestmark = pytest.mark.slow

LINT = {
    "run": "printf '%s\\n' {files} >> \"$HOME/runs\"; ! grep -rHn '^bad' --include='*.py' {files}",
    "paths": ["*.py"],
    "settings": ["lint.toml"],
}
OWN_FIX = "if [ $1 = --fix ]; then sed -i s/bad/fixed/ $2; else ! grep bad $2; fi"


def test_files_are_the_turns_own_and_a_change_of_settings_checks_all(project, gate):
    project.write({"api/gone.py": "", "api/old.py": "bad\n"})
    gate.checks(lint={**LINT, "cwd": "api", "paths": ["api/*.py"]})
    project.write({"api/mine.py": "bad\n"})
    assert gate.turn_in(project.root, {"api/gone.py": None}).silent
    assert gate.turn({"api/$(x);é.py": "", "api/-a.py": "", "api/b.md": "", "app.py": ""}).silent
    assert runs(project) == ["$(x);é.py", "./-a.py"]

    assert "already failing" in gate.turn({"lint.toml": ""}).message
    assert runs(project)[2:] == [".", "."]


def test_a_fix_runs_first_on_the_turns_files_and_never_before_a_commit(project, gate):
    gate.checks(lint={**LINT, "fix": "sed -i s/bad/mended/ {files}; false"})
    project.write({"mine.py": "bad\n"})
    assert gate.turn({"app.py": "bad\n"}).silent
    assert (project.read("app.py"), project.read("mine.py")) == ("mended\n", "bad\n")
    project.fire("UserPromptSubmit")
    calls.write(project, "app.py", "bad again\n")
    assert project.tool("Bash", command="git commit -am Work").decision == "deny"


def test_a_fix_keeps_a_copy_and_leaves_a_file_that_someone_else_changed_too(project, gate):
    gate.checks(lint={"run": "true", "fix": "sed -i s/bad/fixed/ {files}"})
    project.write({"both.py": "bad, and mine\n"})
    assert gate.turn({"app.py": "bad\n", "both.py": "bad, and mine\nmore\n"}).silent
    assert (project.read("app.py"), project.read("both.py")) == ("fixed\n", "bad, and mine\nmore\n")
    assert b"bad\n" in project.snapshot(project.state).values()


def test_a_fix_leaves_a_file_that_needed_it_before(project, gate):
    project.write({"old.py": "bad\n"})
    gate.checks(lint={**LINT, "fix": "sed -i s/bad/fixed/ {files}"})
    assert not gate.turn({"app.py": "bad 2\n", "old.py": "bad\nmore\n"}).context
    assert (project.read("app.py"), project.read("old.py")) == ("fixed 2\n", "bad\nmore\n")


@pytest.mark.parametrize("name", ["fixer", "pre-commit"])
def test_a_save_while_a_fix_runs_stays(project, gate, name):
    (project.home / "real").symlink_to(project.root)
    script = 'shift; grep -q bad app.py || exit 0; fixed=$(sed s/bad/fixed/ "$@")\n'
    script += '[ -e "$HOME/ran" ] && echo saved > "$HOME/real/app.py"; touch "$HOME/ran"\n'
    project.write({name: script + 'echo "$fixed" > app.py; exit 1\n'})
    command = f"sh {name} run {{files}}"
    gate.checks(lint={"run": command.replace("sh fixer", "false"), "fix": command})
    if name == "fixer":
        (project.home / "ran").touch()
    gate.turn({"app.py": "bad\n"})
    assert project.read("app.py") == "saved\n"


def test_a_linters_own_fix_runs_only_after_it_fails(project, gate):
    project.write({"lint.sh": 'echo "$1" >> "$HOME/runs"\n' + OWN_FIX})
    gate.checks(lint={"run": "sh lint.sh --check {files}", "fix": "sh lint.sh --fix {files}"})
    assert gate.turn({"new.py": "good\n"}).silent and runs(project) == ["--check"]
    assert gate.turn({"new.py": "bad\n"}).silent and project.read("new.py") == "fixed\n"
    assert gate.logged() == {"lint": "passed"}


def test_pre_commit_rewrites_only_claudes_files(project, gate):
    script = 'shift; test "$1" = --files && shift || set -- *.py\ngrep -l bad "$@" || exit 0\n'
    script += 'sed -i s/bad/fixed/ "$@"; echo files were modified by this hook; exit 1\n'
    project.write({"pre-commit": script, "mine.py": "bad\n"})
    gate.checks(hooks={"run": "sh pre-commit run --files {files}"})
    assert gate.turn({"app.py": "bad\n"}).silent and project.read("app.py") == "fixed\n"

    gate.checks(hooks={"run": "sh pre-commit run --all-files"})
    gate.turn({"app.py": "good\n"})
    assert gate.logged() == {"hooks": "known"} and project.read("mine.py") == "bad\n"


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
    with calls.shell(project):
        project.git("merge", "theirs", check=False)
    calls.write(project, "new.py", "\n")
    project.fire("Stop")

    fixed = [name for name in ("app.py", "brought.py", "new.py") if "fixed" in project.read(name)]
    assert fixed == ["new.py"] and runs(project) == []


def test_text_in_any_script_comes_through(gate):
    gate.checks(
        tests={"run": "grep -q good app.py || ! echo '✓ café 项目'", "env": {"LC_ALL": "C"}}
    )
    assert "\n✓ café 项目\n" in gate.turn({"app.py": "1"}).context
