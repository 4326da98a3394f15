import json

import pytest

from hookgen.live.model import call
from tests.support.checks import noted, runs


@pytest.fixture
def gated(project):
    def install(command="grep good app.py", **options):
        project.install("gate", gate_commit=True, gate_subagents=True).write({"app.py": "good\n"})
        project.configure(gate={"checks": {"tests": noted("tests", command)}, **options})
        return project.commit().client

    return install


def write(text):
    return call("Bash", command=f"echo {text} > app.py")


def test_a_failure_sends_claude_back_and_its_repair_is_accepted(project, gated):
    seen = gated().run([write("bad"), "done", write("good again"), "repaired"])

    assert "failed with exit status 1" in seen.shown(2)
    assert len(seen.requests) == 4 and runs(project) == ["tests", "tests"]
    assert [hook["outcome"] for hook in seen.hooks("Stop")] == ["success", "success"]
    assert seen.hooks("Stop")[-1]["stdout"] == ""


@pytest.mark.slow
def test_feedback_makes_the_client_set_stop_hook_active(project, gated):
    client = gated()
    spy = {"type": "command", "command": 'cat >> "$HOME/stops"'}
    project.write({".claude/settings.local.json": {"hooks": {"Stop": [{"hooks": [spy]}]}}})
    client.run([write("bad"), "done", "done"])

    stops = (project.home / "stops").read_text().splitlines()
    assert [json.loads(stop)["stop_hook_active"] for stop in stops] == [False, True]


@pytest.mark.slow
def test_a_question_in_a_failing_tree_is_not_gated(project, gated):
    client = gated()
    project.write({"app.py": "bad\n"})
    seen = client.run([call("Bash", command="cat app.py"), "It says bad."])
    assert len(seen.requests) == 2 and runs(project) == []


@pytest.mark.slow
def test_a_check_that_can_never_pass_lets_go(project, gated):
    seen = gated().run(turn for n in range(20) for turn in (write(n), "done"))

    assert len(seen.requests) == 8 and seen.status == 0
    assert "still fail" in seen.hooks("Stop")[-1]["stdout"]


@pytest.mark.slow
def test_a_commit_waits_for_the_repair(project, gated):
    commit = call("Bash", command="git commit -qam Change")
    seen = gated().run([write("bad"), commit, write("good again"), commit])

    assert "None of it ran" in seen.shown(2)
    assert project.git("log", "--format=%s").split() == ["Change", "Work"]
    assert runs(project) == ["tests", "tests"]


@pytest.mark.slow
def test_a_subagent_is_sent_back(project, gated):
    agent = call("Agent", description="Edit", prompt="Edit it", run_in_background=False)
    seen = gated().run([agent, write("bad"), "done", write("good again"), "repaired", "done"])

    assert "Edit it" in seen.shown(3) and "failed with exit status 1" in seen.shown(3)
    assert runs(project) == ["tests", "tests"]


@pytest.mark.slow
def test_a_save_during_a_question_is_left_alone(project, gated):
    client = gated()

    def answer():
        project.write({"app.py": "a=1"})
        yield "An answer."

    seen = client.run(answer())
    assert len(seen.requests) == 1 and runs(project) == [] and project.read("app.py") == "a=1"


def test_of_two_conversations_only_the_one_that_broke_the_check_is_sent_back(project, gated):
    client, second = gated("grep -cH good app.py"), []

    def first():
        yield call("Bash", command="echo 1 > other.py")
        second.append(client.run([write("bad"), "done", "done"]))
        yield "done"

    seen = client.run(first())
    assert len(seen.requests) == 2 and "already failing" in seen.hooks("Stop")[-1]["stdout"]
    assert "failed with exit status 1" in second[0].shown(2)


@pytest.mark.slow
@pytest.mark.parametrize("start", ["", "cd api && "])
def test_a_check_that_claude_ran_does_not_run_again(project, start):
    check = {"run": "sh check.sh", "cwd": "api" if start else "."}
    script = noted("tests")["run"]
    project.install("gate").write({"check.sh": script, "api/check.sh": script})
    project.configure(gate={"checks": {"tests": check}}).commit()
    project.client.run([write("new"), call("Bash", command=f"{start}sh check.sh"), "done"])
    assert runs(project) == ["tests"]
