"""A turn answers for what it broke, and for nothing else."""

import json

import pytest

from recipes._checks import memory
from tests.support.checks import noted, runs

# Prints `file:line: text` for each line that starts with "bad", as a linter would.
LINT = {"run": "! grep -Hn '^bad' *.py | sed 's/:bad/: bad/' | grep ."}
PYTEST = {"env": {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}}
FAILING = "def test_{}():\n    assert False\n"


def is_only_told(answer):
    return not answer.context and "already failing" in answer.message and "\n" not in answer.message


def test_an_old_failure_is_told_and_a_new_one_beside_it_is_shown_first(project, gate):
    project.write({"app.py": "bad one\nbad two\n"})
    gate.checks(lint=LINT)
    assert gate.check().returncode == 1
    assert is_only_told(gate.turn({"app.py": "good\nbad two\nbad one\n"}))
    assert gate.logged() == {"lint": "known"}

    shown = gate.turn({"app.py": "bad one\nbad three\n"}).context
    assert shown.index("bad three") < shown.index("bad one")
    assert is_only_told(gate.again({"app.py": "bad one\n"}))
    assert "bad two" in gate.turn({"app.py": "bad one\nbad two\n"}).context


def test_a_failure_follows_a_renamed_file_but_not_a_copy(project, gate):
    project.write({"old.py": "bad\n"})
    gate.checks(lint=LINT)
    gate.check()
    assert is_only_told(gate.turn_in(project.root, {"old.py": None, "moved.py": "bad\n"}))
    assert gate.turn({"copy.py": "bad\n"}).context


def test_an_unseen_failure_sends_back_in_one_turn_of_one_conversation(project, gate):
    project.write({"old.py": "bad\n"})
    gate.checks(lint=LINT)
    assert gate.turn({"app.py": "1"}).context
    assert "old.py:1" in gate.again({}).message
    project.session = "another"
    assert is_only_told(gate.turn({"app.py": "2"}))
    assert is_only_told(gate.turn_in(gate.worktree(), {"app.py": "3"}))


def test_a_failure_that_claude_saw_first_is_still_the_turns(project, gate):
    gate.checks(lint=LINT)
    project.fire("UserPromptSubmit")
    project.write({"app.py": "bad\n"})
    assert gate.check().returncode == 1
    assert project.fire("Stop").context


def test_a_failure_that_was_reverted_is_new_again_here_and_in_a_worktree(project, gate):
    gate.checks(lint=LINT)
    gate.check()
    assert gate.turn({"app.py": "bad\n"}).context
    project.git("checkout", ".")
    assert gate.turn({"app.py": "bad\n"}).context
    assert gate.turn_in(gate.worktree(), {"app.py": "bad\n"}).context


@pytest.mark.parametrize("place", ["../tree", ".claude/worktrees/tree"])
def test_a_failure_that_a_shared_cache_replays_with_the_other_path_is_old(project, gate, place):
    replay = (
        'test -f "$HOME/cache" || pwd -P > "$HOME/cache"; '
        "python3 -c \"import os, sys; print(os.path.relpath(sys.argv[1]) + ':1:1: unused')\" "
        '"$(cat "$HOME/cache")/app.py"; exit 1'
    )
    gate.checks(lint={"run": replay})
    gate.check()
    assert not gate.turn_in(gate.worktree(place), {"other.py": "1"}).context
    assert gate.logged() == {"lint": "known"}


def test_a_repair_in_a_worktree_leaves_the_failure_old_in_the_main_one(project, gate):
    project.write({"old.py": "bad\n"})
    gate.checks(lint=LINT)
    gate.check()
    assert gate.turn_in(gate.worktree(), {"old.py": "good\n"}).silent
    assert is_only_told(gate.turn({"app.py": "1"}))


def test_a_failure_that_returns_within_the_turn_is_new(project, gate):
    project.write({"app.py": "bad\n"})
    gate.checks(lint=LINT, tests={"run": "test ! -e broken"})
    gate.check()
    assert "tests (`" in gate.turn({"app.py": "good\n", "broken": ""}).context
    assert "lint (`" in gate.again({"app.py": "bad\n"}).context


def test_a_check_that_passes_the_second_time_is_flaky(gate):
    gate.checks(tests={"run": 'test -e "$HOME/ran" || ! touch "$HOME/ran"'})
    assert gate.turn({"app.py": "1"}).context
    answer = gate.again({})
    assert not answer.context and "flaky" in answer.message
    assert gate.logged() == {"tests": "flaky"}


@pytest.mark.slow
@pytest.mark.parametrize("run", ["make lint test", "sh lint.sh && pytest -qx"])
def test_an_old_failure_hides_no_later_one(project, gate, run):
    project.link("pytest")
    project.write({"Makefile": "lint:\n\tsh lint.sh\ntest:\n\tpytest -q\n", "lint.sh": LINT["run"]})
    project.write({"pytest.ini": "[pytest]\naddopts = -x -rN\n", "old.py": "bad\n"})
    project.write({"test_a.py": FAILING.format("old")})
    gate.checks(all={"run": run, **PYTEST})
    gate.check()
    assert is_only_told(gate.turn({"test_a.py": "\n" + FAILING.format("old")}))
    shown = gate.turn({"test_b.py": FAILING.format("new")}).context
    assert "New in this turn:\nFAILED test_b.py::test_new" in shown


def test_nothing_runs_after_a_condition_that_fails(project, gate):
    gate.checks(tests={"run": "test -e absent && touch ran"})
    assert gate.turn({"app.py": "1"}).context
    assert not (project.root / "ran").exists()


def test_a_backup_runs_only_behind_a_check_that_did_not_pass(project, gate):
    gate.checks(
        task=noted("task", "! test -e old"), lint=noted("lint", LINT["run"], backs_up="task")
    )
    assert gate.turn({"app.py": "1"}).silent and runs(project) == ["task"]
    project.write({"old": ""})
    gate.check()
    assert "lint (`" in gate.turn({"app.py": "bad\n"}).context


def test_a_failure_that_two_checks_report_sends_back_once(project, gate):
    gate.checks(lint=LINT, tests={"run": f"echo Linting; {LINT['run']}"})
    assert gate.turn({"app.py": "bad\n"}).context
    assert "still fail" in gate.again({}).message


def test_a_backup_does_not_bring_up_what_its_task_reported_in_an_earlier_turn(project, gate):
    gate.checks(task={"run": f"echo Linting; {LINT['run']}"}, lint={**LINT, "backs_up": "task"})
    assert gate.turn({"app.py": "bad\n"}).context
    assert is_only_told(gate.turn({"other.py": "good\n"}))


def test_the_run_on_a_clean_tree_outlasts_many_later_ones(project, gate):
    gate.checks(lint=LINT)
    gate.check()
    assert gate.turn({"app.py": "bad\n"}).context
    (file,) = project.state.glob("checks/*")
    clean, broken = json.loads(file.read_text())
    file.write_text(json.dumps([clean, *[broken] * memory.KEPT_RECORDS]))
    gate.turn({"app.py": "bad\ngood\n"})
    project.git("checkout", ".")
    assert gate.turn({"app.py": "bad\n"}).context


def test_the_commit_check_lets_an_old_failure_through(project, gate):
    project.write({"old.py": "bad\n"})
    gate.checks(lint=LINT)
    gate.check()
    project.fire("UserPromptSubmit")
    answer = project.write({"app.py": "1"}).tool("Bash", command="sudo git commit -am Work")
    assert not answer.decision and "already failing" in answer.message
    answer = project.write({"app.py": "bad"}).tool("Bash", command="uv run git commit -am Work")
    assert answer.decision == "deny"


def test_broken_settings_are_the_users_news_unless_the_turn_broke_them(project, gate):
    project.link("ruff")
    project.write({"ruff.toml": "line-length = 'wide'\n"})
    gate.checks({"usual": False}, lint={"run": "ruff check --no-cache app.py"})
    answer = gate.turn({"app.py": "a = 1\n"})
    assert not answer.context and "could not run" in answer.message
    assert gate.turn({"app.py": "a = 2\n"}).silent and gate.logged() == {"lint": "not-run"}

    assert gate.turn({"ruff.toml": ""}).silent
    assert "ruff.toml" in gate.turn({"ruff.toml": "[[\n"}).context


@pytest.mark.parametrize("damage", ["{", "[1, {}]"])
def test_a_damaged_memory_is_only_forgotten(project, gate, damage):
    project.write({"old.py": "bad\n"})
    gate.checks(lint=LINT)
    gate.check()
    (file,) = project.state.glob("checks/*")
    file.write_text(damage)
    assert "old.py" in gate.turn({"app.py": "1"}).context
