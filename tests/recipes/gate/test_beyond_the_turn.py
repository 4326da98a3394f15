"""Work that the gate must not lose: interrupted, moved, or in another worktree."""

import time

import pytest

from tests.support import calls
from tests.support.checks import noted, runs
from tests.support.formatting import MESSY, RUFF, provide

pytestmark = pytest.mark.slow

NEEDS_GOOD = noted("tests", "grep good app.py", paths=["*.py"])


def test_interrupted_work_waits_for_a_turn_that_changes_something(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.fire("UserPromptSubmit")
    calls.write(project, "app.py", "bad\n")
    project.fire("Interrupt")
    assert gate.turn({}).silent and gate.turn({}).silent
    assert runs(project) == []

    assert gate.turn({"notes.md": "1"}).context
    assert gate.again({"notes.md": "2"}).context
    assert "still fail" in gate.again({}).message
    assert runs(project) == ["tests"] * 3


def test_an_interrupted_question_carries_nothing(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.write({"app.py": "the user's\n"}).fire("UserPromptSubmit")
    assert gate.turn({"notes.md": "1"}).silent


@pytest.fixture
def both(project):
    provide(project.install("format", "gate"), "ruff").write({**RUFF, "app.py": "good = 1\n"})
    return project.configure(gate={"usual": False, "checks": {"tests": NEEDS_GOOD}}).commit()


@pytest.mark.parametrize("during", ["sed -i s/good/bad/ app.py", "mv app.py moved.py"])
def test_the_users_files_are_gated_though_format_skips_them(both, during):
    both.write({"app.py": "good=1\n", "mine.py": MESSY}).fire("UserPromptSubmit")
    with calls.shell(both):
        both.run("sh", "-c", during)
    before = both.snapshot()
    assert "tests (`" in both.fire("Stop").context
    assert both.snapshot() == before


def test_work_left_in_a_new_worktree_is_told_once(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.fire("UserPromptSubmit")
    project.git("worktree", "add", ".worktrees/r")
    assert project.fire("Stop").silent

    answer = gate.again({".worktrees/r/app.py": "bad\n"})
    assert ".worktrees/r" in answer.message and not answer.context
    assert gate.again({}).silent and gate.turn({}).silent
    assert runs(project) == []


def test_an_older_worktree_is_told_only_after_claudes_own_edit(both):
    both.git("worktree", "add", ".worktrees/r")
    time.sleep(0.03)
    both.fire("UserPromptSubmit")
    assert both.write({".worktrees/r/theirs.py": "a = 1\n"}).fire("Stop").silent

    both.fire("UserPromptSubmit")
    calls.write(both, ".worktrees/r/app.py", "bad = 1\n")
    assert ".worktrees/r" in both.fire("Stop").message


def test_work_merged_from_a_worktree_is_gated(both):
    both.fire("UserPromptSubmit")
    with calls.shell(both):
        both.git("worktree", "add", ".worktrees/r")
        both.write({".worktrees/r/app.py": "bad=1\n"})
        both.git("commit", "-am", "B", cwd=".worktrees/r")
        both.git("merge", "r")
    answer = both.fire("Stop")
    assert "tests (`" in answer.context and not answer.message
