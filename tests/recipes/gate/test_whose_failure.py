"""A failure is Claude's only if its own changes cause it, and until the user accepts them."""

import pytest

from tests.support import calls
from tests.support.checks import LINT, is_only_told, noted, runs


def test_what_a_pull_broke_is_old_and_what_it_fixed_can_be_broken_again(project, gate):
    gate.checks(lint=LINT)
    assert gate.turn({"app.py": "1"}).silent
    project.write({"pulled.py": "bad\n"}).commit()
    assert is_only_told(gate.turn({"app.py": "2"}))
    project.write({"pulled.py": "good\n"}).commit()
    assert gate.turn({"pulled.py": "bad\n"}).context


@pytest.mark.slow
def test_the_users_part_of_a_file_stays_in_the_baseline(project, gate):
    project.write({"app.py": "1\n2\n3\n4\n5\n"})
    gate.checks(lint=LINT)
    project.fire("UserPromptSubmit")
    calls.write(project, "app.py", "bad of claude\n2\n3\n4\n5\n")
    shown = project.write({"app.py": "bad of claude\n2\n3\n4\nbad of mine\n"}).fire("Stop").context
    assert "of claude" in shown and "of mine" not in shown


@pytest.mark.parametrize("accepts", ["commit", "check"])
def test_a_failure_stays_claudes_until_the_user_accepts_it(project, gate, accepts):
    gate.checks(lint=noted("lint", LINT["run"]))
    assert gate.turn({"app.py": "bad\n"}).context
    assert gate.turn({}).silent and runs(project) == ["lint"]
    assert "app.py:1" in gate.turn({"other.py": "1"}).context
    assert project.tool("Bash", command="git commit -am Work").decision == "deny"

    project.commit() if accepts == "commit" else gate.check()
    assert is_only_told(gate.turn({"other.py": "2"}))
    assert not project.tool("Bash", command="git commit -am Work").decision


@pytest.mark.slow
@pytest.mark.parametrize("does", ["commit", "check"])
def test_claude_cannot_accept_its_own_failure(project, gate, does):
    gate.checks(lint=LINT)
    assert gate.turn({"app.py": "bad\n"}).context
    project.fire("UserPromptSubmit")
    with calls.shell(project):
        project.commit() if does == "commit" else gate.check()
    assert gate.turn({"other.py": "1"}).context


@pytest.mark.parametrize("later", ["other.py", "new.py"])
def test_the_users_fault_in_a_file_that_claude_made_earlier_is_old(project, gate, later):
    gate.checks(lint=LINT)
    assert gate.turn({"new.py": "1\n2\n3\n"}).silent
    project.write({"new.py": "1\n2\n3\nbad of mine\n"})
    assert is_only_told(gate.turn({later: "0\n1\n2\n3\n" + "bad of mine\n" * (later == "new.py")}))
    shown = gate.turn({"third.py": "bad of claude\n"}).context
    assert "of claude" in shown and "of mine" not in shown


def test_claude_hears_which_files_may_hold_someone_elses_save(project, gate):
    gate.checks(lint=LINT)
    project.fire("UserPromptSubmit")
    calls.Call(project, "Bash", {"command": "sh never-ends.sh"})
    shown = project.write({"app.py": "bad\n"}).fire("Stop").context
    assert "Someone else may have changed these files while your command ran: app.py." in shown


@pytest.mark.parametrize("claudes", ["fine", "bad of claude"])
def test_a_later_edit_to_a_file_that_claude_just_made_is_not_claudes(project, gate, claudes):
    gate.checks(lint=LINT)
    project.fire("UserPromptSubmit")
    calls.write(project, "new.py", f"{claudes}\n")
    answer = project.write({"new.py": f"{claudes}\nbad of mine\n"}).fire("Stop")
    assert is_only_told(answer) if claudes == "fine" else "of claude" in answer.context


@pytest.mark.slow
def test_a_fault_that_claude_stashed_is_caught_in_the_turn_that_pops_it(project, gate):
    gate.checks(lint=LINT)
    for script, is_sent_back in (("echo bad > app.py; git stash", False), ("git stash pop", True)):
        project.fire("UserPromptSubmit")
        with calls.shell(project, script):
            project.run("sh", "-ec", script)
        assert bool(project.fire("Stop").context) == is_sent_back
