import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.checks import is_running, noted, runs
from tests.support.waiting import until

pytestmark = pytest.mark.slow

SLOW = 'sleep 300 & echo $! > "$HOME/child"; wait'


@pytest.mark.parametrize(
    "check",
    [
        {"run": "no-such-tool --check"},
        {"run": ["no-such-tool"]},
        {"run": "python3 -m no_such_tool"},
        {"run": "./app.py"},
        {"run": "true", "cwd": "gone"},
    ],
)
def test_a_missing_check_is_told_to_the_user_once(gate, check):
    gate.checks(tests=check)
    answer = gate.turn({"app.py": "1"})
    assert not answer.context and "could not run" in answer.message
    assert gate.turn({"app.py": "2"}).silent


def test_a_slow_check_is_ended_with_its_children_and_then_left_out(project, gate):
    gate.checks(lint=noted("lint", SLOW, timeout=0.4), tests=noted("tests"))
    answer = gate.turn({"app.py": "1"})
    assert not answer.context and "timed out after 0.4 s" in answer.message
    until(lambda: not is_running((project.home / "child").read_text()))

    assert gate.turn({"app.py": "2"}).silent and gate.turn({"app.py": "3"}).silent
    assert sorted(runs(project)) == ["lint"] * 2 + ["tests"] * 3


def test_ending_the_hook_ends_the_check(project, gate):
    gate.checks(tests={"run": f'echo $PPID > "$HOME/hook"; {SLOW}'})
    child = project.home / "child"
    with ThreadPoolExecutor() as pool:
        pool.submit(gate.turn, {"app.py": "1"})
        until(lambda: child.exists() and child.read_text())
        os.kill(int((project.home / "hook").read_text()), signal.SIGTERM)
    until(lambda: not is_running(child.read_text()))


def test_a_check_that_reads_input_or_leaves_a_child_still_ends(gate):
    gate.checks(
        tests={"run": "cat; sleep 300 & echo broken; false", "timeout": 200, "must_pass": True}
    )
    assert "\nbroken\n" in gate.turn({"app.py": "1"}).context


def test_a_list_is_not_read_by_a_shell(project, gate):
    gate.checks(tests={"run": ["ls", "$(touch x); 中 文"], "must_pass": True})
    assert "$(touch x); 中 文" in gate.turn({"app.py": "1"}).context
    assert not (project.root / "x").exists()


def test_real_pytest_from_no_tests_to_a_failure_to_its_repair(project, gate):
    project.link("pytest")
    gate.checks(
        tests={"run": "pytest -q --color=yes", "env": {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}}
    )
    assert gate.turn({"app.py": "x = 1\n"}).silent

    answer = gate.turn({"test_app.py": "def test_sum():\n    assert 1 + 1 == 3\n"})
    assert "FAILED test_app.py::test_sum" in answer.context and "\x1b" not in answer.context
    assert gate.again({"test_app.py": "def test_sum():\n    assert 1 + 1 == 2\n"}).silent


def test_a_check_gets_ci_and_its_tools_and_nothing_else(project, gate):
    gate.checks(tests={"run": 'env > "$HOME/seen"'})
    gate.turn({"app.py": "1"})
    seen = dict(line.split("=", 1) for line in (project.home / "seen").read_text().splitlines())
    by_the_shell = {"PWD", "OLDPWD", "SHLVL", "_"}
    assert seen.keys() - project.env.keys() - by_the_shell == {"CI", "CLAUDE_PROJECT_DIR"}
    assert seen["CI"] == "true"


def test_a_repair_of_the_same_size_is_not_hidden_by_bytecode(gate):
    gate.checks(tests={"run": "python3 -c 'import sums; assert sums.A == 1'"})
    assert gate.turn({"sums.py": "A = 2\n"}).context
    assert gate.again({"sums.py": "A = 1\n"}).silent


@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
def test_independent_checks_run_at_once_and_one_folders_tests_take_turns(project, gate):
    meets = 'touch "$HOME/{}"; until test -e "$HOME/{}"; do sleep 0.02; done'
    gate.checks(lint={"run": meets.format("a", "b")}, tests={"run": meets.format("b", "a")})
    assert gate.turn({"app.py": "1"}).silent

    holds = 'mkdir "$HOME/database" && sleep 0.2 && rmdir "$HOME/database"'
    gate.checks(tests={"run": holds}, e2e={"run": f"true; {holds}"})
    assert gate.turn({"app.py": "2"}).silent


def test_a_linter_that_is_locked_by_another_run_shows_no_old_failure(gate):
    gate.checks(lint={"run": "echo 'Error: parallel golangci-lint is running'; exit 3"})
    answer = gate.turn({"app.py": "1"})
    assert "could not run" in answer.message and gate.logged() == {"lint": "not-run"}
