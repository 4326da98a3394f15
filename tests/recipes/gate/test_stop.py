import shutil

import pytest

from tests.support import calls
from tests.support.checks import noted, runs

NEEDS_GOOD = noted("tests", "grep good app.py || { echo 'app.py: No such file'; exit 3; }")


def test_a_failure_sends_claude_back_and_the_repair_is_checked(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    answer = gate.turn({"app.py": "bad\n"})

    for part in ("grep good app.py", "exit status 3", "app.py: No such file"):
        assert part in answer.context
    assert (answer.status, answer.message) == (0, "")
    assert gate.again({"app.py": "good again\n"}).silent
    assert runs(project) == ["tests", "tests"]


@pytest.mark.slow
def test_a_question_in_a_dirty_failing_tree_runs_nothing(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.write({"app.py": "bad\n", "notes.py": "mine\n"})
    assert gate.turn({}).silent
    assert runs(project) == []


@pytest.mark.slow
def test_committed_work_counts(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.fire("UserPromptSubmit")
    with calls.shell(project):
        project.write({"app.py": "bad\n"}).commit()
    assert project.fire("Stop").context


@pytest.mark.slow
def test_it_lets_go_after_max_retries_and_a_new_turn_counts_afresh(project, gate):
    gate.checks({"max_retries": 2}, tests=NEEDS_GOOD)
    assert "1 of 2" in gate.turn({"app.py": "bad 1\n"}).context
    assert "2 of 2" in gate.again({"app.py": "bad 2\n"}).context

    last = gate.again({"app.py": "bad 3\n"})
    assert not last.context
    assert "sent back 2 times" in last.message and "tests (`" in last.message
    assert gate.again({}).silent
    assert gate.turn({"app.py": "good 4\n"}).silent
    assert "1 of 2" in gate.turn({"app.py": "bad 5\n"}).context


@pytest.mark.slow
def test_it_lets_go_when_only_the_check_itself_wrote_a_file(project, gate):
    gate.checks(tests=noted("tests", "date +%N > report.txt; grep good app.py"))
    assert gate.turn({"app.py": "bad\n"}).context

    answer = gate.again({})
    assert not answer.context and "changed no file" in answer.message
    assert gate.again({}).silent


@pytest.mark.slow
def test_a_repair_outside_the_checks_paths_is_checked(gate):
    gate.checks(tests={"run": "grep -qs good app.py settings.ini", "paths": ["*.py"]})
    assert gate.turn({"app.py": "new\n"}).context
    assert gate.again({"settings.ini": "good"}).silent


@pytest.mark.slow
@pytest.mark.parametrize(("lost", "damage"), [("gate-*", None), ("gate-*", "[]"), ("*", "{")])
def test_it_lets_go_when_its_count_is_lost(project, gate, lost, damage):
    gate.checks(tests=NEEDS_GOOD)
    assert gate.turn({"app.py": "bad\n"}).context
    for file in project.state.glob(f"sessions/*/{lost}"):
        file.write_text(damage) if damage else file.unlink()

    answer = gate.again({"app.py": "worse\n"})
    assert not answer.context and answer.message and "gate failed" not in answer.message


@pytest.mark.slow
def test_being_sent_back_by_another_hook_does_not_switch_the_gate_off(gate):
    gate.checks(tests=NEEDS_GOOD)
    assert gate.turn({}).silent
    assert gate.again({"app.py": "bad\n"}).context


@pytest.mark.slow
def test_state_that_cannot_be_written_is_told_and_blocks_nothing(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    (project.home / ".local").write_text("not a folder")
    answer = project.write({"app.py": "bad\n"}).fire("Stop")
    assert not answer.context and "writable" in answer.message


@pytest.mark.slow
def test_advisory_mode_reports_every_failure_to_the_user(gate):
    gate.checks(
        {"advisory": True}, lint={"run": "grep -q good app.py || ! echo E501"}, tests=NEEDS_GOOD
    )
    answer = gate.turn({"app.py": "bad\n"})
    assert not answer.context
    assert "E501" in answer.message and "tests (`" in answer.message


@pytest.mark.slow
@pytest.mark.parametrize("git", [True, False])
def test_no_commit_yet_and_no_git(new_project, gated, git):
    project = new_project(git=git)
    gate = gated(project)
    project.configure(gate={"checks": {"tests": NEEDS_GOOD}})
    assert gate.turn({}).silent
    assert gate.turn({"app.py": "bad\n"}).context
    assert gate.again({"app.py": "good, too\n"}).silent
    assert runs(project) == ["tests", "tests"]


@pytest.mark.slow
def test_a_worktree_is_checked_in_itself(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.fire("UserPromptSubmit")
    tree = project.root / ".claude" / "worktrees" / "w"
    project.git("worktree", "add", "-q", tree)
    calls.write(project, tree / "app.py", "bad\n", cwd=str(tree))
    assert project.fire("Stop", cwd=str(tree)).context


@pytest.mark.slow
def test_a_project_in_a_subfolder_ignores_its_siblings(project, gate):
    gate.checks(tests=noted("tests", "test -f app.py", paths=["/app.py"]))
    shutil.copytree(project.root / ".claude", project.root / "api" / ".claude")
    inside = {"env": {"CLAUDE_PROJECT_DIR": f"{project.root}/api"}, "cwd": f"{project.root}/api"}
    project.fire("UserPromptSubmit", **inside)
    calls.script(project, {"app.py": "changed\n"}, cwd=inside["cwd"])
    project.fire("Stop", **inside)
    assert runs(project) == []

    calls.script(project, {"api/app.py": "new\n"}, cwd=inside["cwd"])
    assert project.fire("Stop", **inside).silent
    assert runs(project) == ["tests"]


def test_a_save_during_a_question_is_not_fixed_or_checked(project, gate):
    gate.checks(tests={**NEEDS_GOOD, "fix": "sed -i s/^/fixed/ {files}"})
    project.fire("UserPromptSubmit")
    assert project.write({"app.py": "a=1"}).fire("Stop").silent
    assert project.read("app.py") == "a=1" and runs(project) == []


def test_a_save_after_an_interruption_is_left_alone(project, gate):
    gate.checks(tests={**NEEDS_GOOD, "fix": "sed -i s/^/fixed/ {files}"})
    project.fire("UserPromptSubmit")
    calls.Call(project, "Bash", {"command": "sh slow.sh"})
    project.fire("Interrupt")
    project.write({"app.py": "a=1"})
    answer = gate.turn({"other.py": "1"})
    assert not answer.context and "already failing" in answer.message
    assert project.read("app.py") == "a=1"


def test_of_two_conversations_only_the_one_that_broke_a_check_is_sent_back(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.fire("UserPromptSubmit", session_id="first")
    calls.write(project, "other.py", "1", session_id="first")
    assert gate.turn({"app.py": "bad\n"}).context
    assert not project.fire("Stop", session_id="first").context


def test_a_background_agents_files_wait_until_it_reports_back(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.fire("UserPromptSubmit")
    calls.write(project, "other.py", "1")
    calls.write(project, "app.py", "half done\n", agent_id="a1", agent_type="worker")
    running = [{"id": "a1", "type": "subagent", "status": "running"}]
    assert project.fire("Stop", background_tasks=running).silent and runs(project) == []

    project.fire("UserPromptSubmit", prompt="<task-notification>\n<task-id>a1</task-id>")
    assert project.fire("Stop", background_tasks=[]).context


@pytest.mark.slow
def test_the_repository_is_left_as_it_was(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.write({"staged.py": "x\n"}).git("add", "staged.py")
    before = project.snapshot(project.root / ".git")
    assert gate.turn({"app.py": "bad\n"}).context
    assert project.snapshot(project.root / ".git") == before


@pytest.mark.slow
def test_protected_files_that_changed_are_reported_once(project, gate):
    defaults = ".claude/hookgen/defaults.json"
    guard = {"protect": ["db/"], "except": ["db/seed.sql"]}
    project.write({defaults: {**project.json(defaults), "guard": guard}})
    project.write({".env": "TOKEN=1\n"}).commit()
    answer = gate.turn({".env": "TOKEN=2\n", "db/1.sql": "", "db/seed.sql": "", "app.py": ""})

    assert ": .env, db/1.sql." in answer.message and not answer.context
    assert "TOKEN" not in answer.stdout
    assert gate.again({}).silent
    assert gate.turn({}).silent


@pytest.mark.slow
def test_a_subagent_answers_for_its_own_changes_only(project, gate):
    gate.checks(tests=NEEDS_GOOD)
    project.fire("UserPromptSubmit")
    calls.write(project, "other.py", "1")
    agent = {"agent_id": "a1", "agent_type": "Explore"}
    assert project.fire("SubagentStop", **agent).silent and runs(project) == []

    calls.write(project, "app.py", "bad\n", **agent)
    assert project.fire("SubagentStop", agent_id="a1", agent_type="").silent
    assert project.fire("SubagentStop", **agent).context
    assert project.fire("Stop").context
