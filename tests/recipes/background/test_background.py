from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import calls
from tests.support.checks import noted, runs
from tests.support.waiting import until

WAKE_UP = "<task-notification>\n<summary>Stop hook feedback</summary>"
HELD = 'until test -e "$HOME/go"; do sleep 0.02; done'


@pytest.fixture
def slow(project):
    def install(command, *others, **options):
        project.install("background", "gate").write({"app.py": "good\n"})
        config = {"checks": {"e2e": noted("e2e", command)}, **options}
        project.configure(background=config, disable=[] if others else ["gate"]).commit()

    return install


def turn(project, files, **prompt):
    project.fire("UserPromptSubmit", **prompt)
    if files:
        calls.script(project, files)
    project.fire("Stop")
    return project.fire("Stop", alone=True)


def test_only_a_failure_on_changed_work_wakes_claude(project, slow):
    slow("grep -cH good app.py")
    assert turn(project, {}).silent
    assert turn(project, {"app.py": "good too\n"}).silent

    answer = turn(project, {"app.py": "bad\n"})
    assert answer.status == 2 and "grep -cH good app.py" in answer.stderr
    assert "not woken" in turn(project, {}, prompt=WAKE_UP).message
    assert runs(project) == ["e2e"] * 3

    assert turn(project, {"other.py": "1"}).status == 2
    later = turn(project.commit(), {"other.py": "2"})
    assert later.status == 0 and "already failing" in later.message


@pytest.mark.slow
def test_someone_elses_save_runs_nothing(project, slow):
    slow("grep -cH good app.py")
    project.fire("UserPromptSubmit")
    project.write({"app.py": "bad\n"}).fire("Stop")
    assert project.fire("Stop", alone=True).silent and runs(project) == []


@pytest.mark.slow
def test_a_failure_that_does_not_repeat_is_told_as_flaky(project, slow):
    slow('test -e "$HOME/ran" || ! touch "$HOME/ran"')
    assert turn(project, {"app.py": "1"}).status == 2
    assert "flaky" in turn(project, {}, prompt=WAKE_UP).message


@pytest.mark.slow
def test_only_the_user_renews_the_wakes(project, slow):
    slow("date +%N > report.txt; echo case $(cat app.py); false")
    assert turn(project, {"app.py": "1"}).status == 2
    assert turn(project, {"app.py": "2"}, prompt=WAKE_UP).status == 2

    last = turn(project, {"app.py": "3"}, prompt=WAKE_UP)
    assert last.status == 0 and "not woken" in last.message
    assert turn(project, {"app.py": "4"}).status == 2


@pytest.mark.slow
def test_one_run_at_a_time_and_an_outdated_failure_is_dropped(project, slow):
    slow(f'{HELD}; echo end >> "$HOME/runs${{UV_NO_SYNC:+-on-a-copy}}"; test ! -e new.py')
    with ThreadPoolExecutor() as pool:
        first = pool.submit(turn, project, {"new.py": "1"})
        until(lambda: runs(project))
        project.fire("UserPromptSubmit")
        calls.write(project, "other.py", "2")
        project.fire("Stop")
        later = [pool.submit(project.fire, "Stop", alone=True) for _ in range(2)]
        until(lambda: sum(line.get("event") == "Stop" for line in project.log()) == 5)
        (project.home / "go").touch()

    assert first.result().silent
    assert sorted(answer.result().status for answer in later) == [0, 2]
    assert runs(project) == ["e2e", "end"] * 3


@pytest.mark.slow
def test_it_waits_for_the_gate_and_skips_a_turn_that_was_sent_back(project, slow):
    slow("false", "gate")
    project.configure(
        "hookgen.local.json",
        gate={"checks": {"lint": noted("lint", "sleep 2; grep -cH good app.py")}},
    )
    project.fire("UserPromptSubmit")
    with ThreadPoolExecutor() as pool:
        calls.write(project, "app.py", "1")
        gated = pool.submit(project.fire, "Stop")
        until(lambda: runs(project))
        assert project.fire("Stop", alone=True).silent

    assert gated.result().context
    assert runs(project) == ["lint"]


@pytest.mark.slow
def test_a_missing_check_wakes_nobody_and_is_told_at_the_next_prompt(project):
    project.install("background", "gate")
    project.configure(background={"command": "no-such-tool"}, disable=["gate"])
    answer = turn(project, {"app.py": "1"})
    assert answer.status == 0

    assert "could not run" in project.fire("UserPromptSubmit").message
    assert project.fire("UserPromptSubmit").silent
