"""A run without Claude's changes tells an old failure from a new one."""

import pytest

from tests.support import calls
from tests.support.checks import LINT, is_only_told, noted, runs

PYTEST = {"env": {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}}
FAILING = "def test_{}():\n    assert False\n"


def test_an_old_failure_is_told_and_only_a_new_one_is_shown(project, gate):
    project.write({"app.py": "bad one\nbad two\n"})
    gate.checks(lint=noted("lint", LINT["run"]))
    assert is_only_told(gate.turn({"app.py": "good\nbad two\nbad one\n"}))
    assert gate.logged() == {"lint": "known"}

    shown = gate.turn({"app.py": "bad one\nbad three\n"}).context
    assert "bad three" in shown and "bad one" not in shown
    assert is_only_told(gate.again({"app.py": "bad one\n"}))
    assert runs(project, on_a_copy=True) == ["lint"]


@pytest.mark.slow
def test_content_that_has_passed_needs_no_baseline(project, gate):
    gate.checks(lint=noted("lint", LINT["run"]))
    assert gate.turn({"app.py": "fine\n"}).silent
    project.commit()
    assert gate.turn({"app.py": "bad\n"}).context and runs(project, on_a_copy=True) == []


def test_must_pass_sends_back_for_an_old_failure(project, gate):
    project.write({"old.py": "bad\n"})
    gate.checks(lint=noted("lint", LINT["run"], must_pass=True))
    shown = gate.turn({"app.py": "1"}).context
    assert "old.py" in shown and "leave it" not in shown and not runs(project, on_a_copy=True)


@pytest.mark.slow
def test_a_failure_follows_a_renamed_file_but_not_a_copy(project, gate):
    project.write({"old.py": "bad\n"})
    gate.checks(lint=LINT)
    assert is_only_told(gate.turn_in(project.root, {"old.py": None, "moved.py": "bad\n"}))
    assert gate.turn({"copy.py": "bad\n"}).context


@pytest.mark.parametrize("deletes", [False, True])
def test_a_baseline_that_reads_the_real_tree_excuses_nothing(project, gate, deletes):
    (project.home / "installed").symlink_to(project.root)
    gate.checks(tests={"run": 'cat "$HOME"/installed/*.py | grep -q good'})
    project.write({"other.py": "1\n"}).commit()
    answer = gate.turn_in(project.root, {"app.py": None if deletes else "bad\n"})
    assert (
        "older than your change" in answer.context
        and "may have used the changed code" in answer.message
    )

    answer = gate.again({"other.py": "2\n"})
    assert not answer.context and "sent back once" in answer.message


@pytest.mark.slow
def test_a_linter_that_reads_the_copy_is_no_proof_for_the_rest_of_the_command(project, gate):
    (project.home / "installed").symlink_to(project.root)
    lints = "grep -Hn 'not code' app.py; echo wrong; "
    gate.checks(tests={"run": lints + 'grep -q good "$HOME/installed/app.py"'})
    assert gate.turn({"app.py": "bad\n"}).context


@pytest.mark.slow
def test_a_build_of_claudes_code_excuses_nothing(project, gate):
    project.write({".gitignore": "dist\n", "dist/app": "good\n"})
    gate.checks(tests={"run": "grep -q good dist/app"})
    assert gate.turn({"app.py": "bad\n", "dist/app": "bad\n"}).context


@pytest.mark.slow
def test_spoiling_the_copy_is_proof_where_something_else_reads_the_real_file(project, gate):
    (project.home / "watched").symlink_to(project.root / "app.py")
    project.write({"app.py": "bad\n"})
    gate.checks(lint=noted("lint", f'cat "$HOME/watched" >/dev/null; {LINT["run"]}'))
    assert is_only_told(gate.turn({"app.py": "bad\ngood\n"}))
    assert runs(project, on_a_copy=True) == ["lint"] * 2


def test_a_change_that_the_check_never_reads_leaves_its_failure_old(project, gate):
    project.write({"old.py": "bad\n"})
    gate.checks(lint=LINT)
    assert is_only_told(gate.turn({"ci.yml": "1"}))


@pytest.mark.slow
def test_a_baseline_that_takes_too_long_is_claudes_failure_once(gate):
    gate.checks(tests={"run": "grep -q good app.py && sleep 300", "timeout": 3})
    answer = gate.turn({"app.py": "bad\n"})
    assert answer.context and "timed out" in answer.message
    assert not gate.again({"app.py": "worse\n"}).context


def test_a_run_on_the_copy_writes_nothing_into_the_real_tree(project, gate):
    project.write({".gitignore": "*.db\nnode_modules\nbuild\n", "dev.db": "rows"})
    project.write({"node_modules/a/made.js": "1", "build/run.sh": f"date > {project.root}/dev.db"})
    (project.root / "link.db").symlink_to(project.root / "dev.db")
    writes = "date | tee link.db node_modules/a/made.js $CLAUDE_PROJECT_DIR/x; sh build/run.sh"
    gate.checks(tests={"run": f'grep good app.py || exit 1; {writes}; git tag t; pwd > "$HOME/at"'})
    project.fire("UserPromptSubmit")
    calls.write(project, "app.py", "bad\n")
    before = project.snapshot(), (project.root / "app.py").stat().st_ctime_ns
    answer = project.fire("Stop")
    assert answer.context and not answer.message
    assert (project.snapshot(), (project.root / "app.py").stat().st_ctime_ns) == before
    assert not project.git("tag")
    assert not (project.root / (project.home / "at").read_text().strip()).exists()


@pytest.mark.slow
def test_a_failure_that_a_shared_cache_replays_with_the_other_path_is_old(project, gate):
    replay = (
        'test -f "$HOME/cache" || pwd -P > "$HOME/cache"; '
        "python3 -c \"import os, sys; print(os.path.relpath(sys.argv[1]) + ':1:1: unused')\" "
        '"$(cat "$HOME/cache")/app.py"; exit 1'
    )
    gate.checks(lint={"run": replay})
    assert is_only_told(gate.turn({"other.py": "1"}))
    assert is_only_told(gate.turn_in(gate.worktree(), {"other.py": "1"}))


@pytest.mark.slow
@pytest.mark.parametrize("between", ["nothing", "an install"])
def test_a_check_that_passes_the_second_time_is_flaky_if_claude_ran_nothing(project, gate, between):
    gate.checks(tests={"run": 'test -e "$HOME/ran" || ! touch "$HOME/ran"'})
    assert gate.turn({"app.py": "1"}).context
    if between == "an install":
        calls.script(project, {}, command="pip install shop")
    answer = gate.again({})
    assert not answer.context and ("flaky" in answer.message) == (between == "nothing")


@pytest.mark.slow
@pytest.mark.parametrize("run", ["make lint test", "sh lint.sh && pytest -qx"])
def test_an_old_failure_hides_no_later_one(project, gate, run):
    project.link("pytest")
    project.write({"Makefile": "lint:\n\tsh lint.sh\ntest:\n\tpytest -q\n", "lint.sh": LINT["run"]})
    project.write({"pytest.ini": "[pytest]\naddopts = -x -rN\n", "old.py": "bad\n"})
    project.write({"test_a.py": FAILING.format("old")})
    gate.checks(all={"run": run, **PYTEST})
    assert is_only_told(gate.turn({"test_a.py": "\n" + FAILING.format("old")}))
    shown = gate.turn({"test_b.py": FAILING.format("new")}).context
    assert "test_new" in shown and "test_old" not in shown


STOPS = "it stops at an older failure"
NAMELESS = "names no test or file"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("run", "why"),
    [
        ("sh all.sh", STOPS),
        ("make all", STOPS),
        ("make tests", STOPS),
        ("make script", STOPS),
        ("for part in a b; do sh lint.sh || exit 1; done", STOPS),
        ("python3 -c 'import test_a; test_a.test_old(); test_a.test_b()'", STOPS),
        ("sh lint.sh --bail", STOPS),
        ("sh lint.sh || exit 1; grep good app.py", STOPS),
        ("grep -q good old.py", NAMELESS),
        ("echo 'Error: the lock of lint.toml is held'; false", NAMELESS),
    ],
)
def test_an_old_failure_that_could_hide_a_new_one_is_claudes_once(project, gate, run, why):
    targets = "all:\n\tsh lint.sh\n\tgrep good app.py\nscript:\n\t@sh all.sh\n"
    targets += "lint:\n\tsh lint.sh\ntests: lint\n\tgrep good app.py\n"
    project.write({"Makefile": targets, "all.sh": "set -eu\nsh lint.sh\ngrep good app.py\n"})
    project.write({"lint.sh": LINT["run"], "old.py": "bad\n", "lint.toml": ""}).link("pytest")
    project.write({"test_a.py": FAILING.format("old") + "def test_b():\n    import app\n"})
    gate.checks({"usual": False}, all={"run": run, **PYTEST})
    answer = gate.turn({"app.py": "broken\n"})
    assert answer.context and why in answer.message
    assert not gate.again({"app.py": "broken still\n"}).context


@pytest.mark.slow
def test_a_linter_that_reads_the_spoiled_copy_has_proof_without_a_watch(project, gate):
    project.write({"old.py": "bad\n"})
    lint = "! grep -Hn -e '^bad' -e 'not code' *.py | sed 's/:[0-9]*:/& /' | grep ."
    gate.checks(lint=noted("lint", f"{lint} # localhost:1"))
    assert is_only_told(gate.turn({"app.py": "fine\n"}))
    assert runs(project, on_a_copy=True) == ["lint"] * 2


@pytest.mark.slow
def test_another_line_of_a_failing_test_with_the_same_message_is_new(project, gate):
    test = "import app, unittest\nclass T(unittest.TestCase):\n    def test_a(self):\n"
    test += "        self.assertTrue(app.A)\n        self.assertTrue(app.B)\n"
    project.write({"app.py": "A, B = True, False\n", "test_a.py": test})
    gate.checks(tests={"run": "python3 -B -m unittest"})
    assert is_only_told(gate.turn({"test_a.py": "\n" + test}))
    answer = gate.turn({"app.py": "A, B = False, False\n"})
    assert answer.context and not answer.message


@pytest.mark.slow
@pytest.mark.parametrize("home", ["~", "$$HOME", "$(HOME)"])
def test_a_path_from_the_home_folder_leads_to_the_copy(project, gate, home):
    file = f"{home}/{project.root.relative_to(project.home)}/out"
    project.write({"Makefile": f"test:\n\tpwd >> {file}; grep good app.py\n", ".gitignore": "out"})
    gate.checks(tests={"run": "make test"})
    assert gate.turn({"app.py": "bad\n"}).context
    assert project.read("out").count("\n") == 1


@pytest.mark.slow
def test_nothing_runs_after_a_condition_that_fails(project, gate):
    gate.checks(tests={"run": "test -e absent && touch ran", "must_pass": True})
    assert gate.turn({"app.py": "1"}).context
    assert not (project.root / "ran").exists()


@pytest.mark.slow
def test_a_backup_runs_only_behind_a_check_that_did_not_pass(project, gate):
    gate.checks(
        task=noted("task", "! test -e old"), lint=noted("lint", LINT["run"], backs_up="task")
    )
    assert gate.turn({"app.py": "1"}).silent and runs(project) == ["task"]
    project.write({"old": ""})
    assert "lint (`" in gate.turn({"app.py": "bad\n"}).context


@pytest.mark.slow
def test_a_failure_that_two_checks_report_sends_back_once(project, gate):
    gate.checks(lint={"run": LINT["run"] + " # {files}"}, tests={"run": f"echo A; {LINT['run']}"})
    assert gate.turn({"app.py": "bad\n"}).context
    assert "still fail" in gate.again({}).message


@pytest.mark.slow
def test_a_failure_that_checks_report_at_once_is_shown_once(gate):
    gate.checks(lint=LINT, tests={"run": f"echo A; {LINT['run']}"})
    assert gate.turn({"app.py": "bad\n"}).context.count("app.py:1: bad") == 1


@pytest.mark.slow
def test_broken_settings_are_told_to_the_user_unless_claude_broke_them(project, gate):
    project.link("ruff")
    project.write({"ruff.toml": "line-length = 'wide'\n"})
    gate.checks({"usual": False}, lint={"run": "ruff check --no-cache app.py"})
    answer = gate.turn({"app.py": "a = 1\n"})
    assert not answer.context and "could not run" in answer.message
    assert gate.turn({"app.py": "a = 2\n"}).silent and gate.logged() == {"lint": "not-run"}

    project.write({"ruff.toml": ""})
    assert "ruff.toml" in gate.turn({"ruff.toml": "[[\n"}).context


@pytest.mark.slow
def test_a_failure_after_a_change_of_dependencies_is_not_excused(project, gate):
    project.write({".gitignore": "node_modules\n", "node_modules/a/index.js": "good"})
    gate.checks(tests={"run": "grep -q good node_modules/a/index.js"})
    installed = {"node_modules/a/index.js": "bad", "node_modules/.package-lock.json": ""}
    answer = gate.turn({"package.json": {"dependencies": {"a": "2"}}, **installed})
    assert answer.context and "dependencies changed" in answer.message


@pytest.mark.slow
def test_what_the_check_itself_built_from_claudes_code_excuses_nothing(project, gate):
    project.write({".gitignore": "out\n"})
    gate.checks(tests={"run": "test -e out || cp app.py out; grep -q good out"})
    assert gate.turn({"app.py": "bad\n"}).context


RANDOM_REASON = """import app, secrets, unittest
class T(unittest.TestCase):
    def test_a(self):
        self.fail(f"user {secrets.token_urlsafe()} is missing\\nexpected: {app.A}")
"""


@pytest.mark.slow
def test_a_random_value_in_an_old_failure_is_not_new_but_the_rest_of_its_reason_is(project, gate):
    project.write({"app.py": "A = 1\n", "test_a.py": RANDOM_REASON})
    gate.checks(tests=noted("tests", "python3 -B -m unittest"))
    assert is_only_told(gate.turn({"app.py": "A = 1  # one\n"}))
    assert is_only_told(gate.turn({"app.py": "A = 1  # still one\n"}))
    assert "expected: 2" in gate.turn({"app.py": "A = 2\n"}).context
    assert runs(project, on_a_copy=True) == ["tests"] * 2


@pytest.mark.slow
def test_a_random_value_is_no_proof_that_the_baseline_read_the_copy(project, gate):
    (project.home / "installed").symlink_to(project.root)
    reads_the_real_tree = "import os, sys; sys.path.insert(0, os.path.expanduser('~/installed'))\n"
    project.write({"app.py": "A = 1\n", "test_a.py": reads_the_real_tree + RANDOM_REASON})
    gate.checks(tests={"run": "python3 -B -m unittest"})
    answer = gate.turn({"app.py": "A = 2\n"})
    assert answer.context and "may have used the changed code" in answer.message
