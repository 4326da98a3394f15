import json
import os
import signal
import subprocess
import time
from contextlib import chdir
from pathlib import Path

import pytest
import typer
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from hookgen.commands import log as verb
from hookgen.history.runs import Reader
from recipes._runtime import log as writer
from tests.support.template import BIN
from tests.support.waiting import until


@pytest.fixture(autouse=True)
def scratch_home(project, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(project.env))


def record(folder, event="PreToolUse", decision="pass", recipe="guard", step=None, **fields):
    """A run, written by the generated hooks' own code."""
    run = writer.RunRecord(event)
    run.start(project=str(folder), **fields)
    run.end(decision, [{"recipe": recipe, "decision": decision, "ms": 1, **(step or {})}])


def append(run_id, phase, max_bytes=writer.MAX_BYTES, **fields):
    writer.append(writer.path(), {"v": 1, "id": run_id, "phase": phase, **fields}, max_bytes)


def log(folder, *arguments):
    application = typer.Typer()
    application.command()(verb.command)
    with chdir(folder):
        return CliRunner().invoke(application, arguments, catch_exceptions=False).stdout


def column(name, folder, *arguments):
    return [run[name] for run in json.loads(log(folder, "--json", *arguments))]


def test_where_nothing_ever_ran_it_says_so_and_writes_nothing(project):
    assert "no hook called" in project.hookgen("log").stdout
    assert log(project.root, "--json") == log(project.root, "--json", "--stats") == "[]\n"
    assert not project.state.exists()


def test_the_table(project):
    file = str(project.root / "src/app.py")
    record(project.root, decision="deny", step={"rule": "protected"}, tool="Edit", file=file)
    record(project.root, "Stop", "error", "gate", {"error": "KeyError:\n'run'"})
    record(project.root, file="/a\n\x1b[2Jb\0\ud800")
    lines = log(project.root).splitlines()
    assert lines[2].split()[1:4] == ["claude", "PreToolUse", "deny"]
    assert lines[2].endswith("Edit src/app.py (guard)")
    assert lines[3].strip() == "guard: deny, rule protected"
    assert lines[5].strip() == "gate: error: KeyError: 'run'"
    assert lines[6].endswith("/a??[2Jb?? (guard)")
    assert max(map(len, lines)) <= 80
    assert "The last 1 of 3" in log(project.root, "-n", "1")


def test_it_names_the_agent_and_each_check(project):
    passed = {"name": "ruff", "result": "passed", "ms": 40}
    not_run = {"name": "pytest", "result": "not-run", "ms": 1500}
    record(project.root, "Stop", "pass", "gate", {"checks": [passed]}, agent="codex")
    record(project.root, "Stop", "pass", "gate", {"checks": [passed, not_run]}, agent="gemini")
    lines = log(project.root).splitlines()
    assert lines[2].split()[1:4] == ["codex", "Stop", "pass"]
    assert lines[3].strip() == "check ruff: passed, 40 ms"
    assert lines[4].split()[1:4] == ["gemini", "Stop", "pass*"]
    assert lines[6].strip() == "check pytest: not-run, 1.5 s"
    assert column("recipes", project.root)[1][0]["checks"] == [passed, not_run]


def test_a_name_cannot_turn_the_line_around(project):
    record(project.root, file="/a\u202etxt.exe\u2066", step={"error": "\u202db"})
    assert log(project.root).isascii() and log(project.root, "--json").isascii()


def test_it_shows_this_repository_with_its_subfolders_and_worktrees(project, new_project):
    project.write({"api/a": ""}).commit().git("worktree", "add", "../branch")
    (project.home / "link").symlink_to(project.root)
    here = [
        project.root,
        project.root / "api",
        project.root.with_name("branch"),
        project.home / "link",
    ]
    for folder in [*here, new_project("shop-2").root, project.home]:
        record(folder)
    for folder in here[:3]:
        assert column("project", folder) == [str(one) for one in here]
    assert len(column("project", project.root, "--all")) == 6


def test_filters(project):
    root = project.write({"src/a.py": ""}).root
    record(root, decision="deny", file=f"{root}/src/a.py", session="1")
    record(root, "Stop", "block", "gate", session="2")
    record(root, "PostToolUse", recipe="format", step={"files": [f"{root}/b[1].ts"]}, session="3")
    for arguments, sessions in {
        "--event stop": "2",
        "--decision block": "12",
        "--decision deny": "1",
        "--decision pass": "3",
        "--recipe gate --decision pass": "",
        "--recipe format": "3",
        "--file a.py": "1",
        "--file src": "1",
        "--file *.ts": "3",
        "--file b[1].ts": "3",
        "--limit 2": "23",
    }.items():
        assert "".join(column("session", root, *arguments.split())) == sessions, arguments
    assert column("session", root / "src", "--file", "../b[1].ts") == ["3"]
    assert "No run matches" in log(root, "--event", "Stopp")
    assert project.hookgen("log", "--decision", "maybe", check=False).returncode == 2


def test_stats(project):
    for ms, decision in ((1, "pass"), (2, "deny"), (4, "ask"), (1500, "pass")):
        record(project.root, decision=decision, step={"ms": ms})
    counts = {"recipe": "guard", "calls": 4, "blocks": 1, "asks": 1, "errors": 0}
    [row] = json.loads(log(project.root, "--stats", "--json"))
    assert row.items() >= {**counts, "median_ms": 3, "slowest_ms": 1500}.items()
    assert " ".join(log(project.root, "--stats").split()).endswith("guard 4 1 1 0 3.0 ms 1.5 s")


def overview(project, *arguments):
    lines = log(project.root, "--stats", *arguments).partition("\n\n")[0].splitlines()
    return [" ".join(line.split()) for line in lines[1:]]


def test_stats_open_with_what_was_stopped_allowed_masked_and_undone(project):
    root = project.root
    for call in "abc":
        record(root, decision="ask", step={"rule": "protected-path"}, call=call)
    record(root, decision="deny", step={"rule": "force-push"}, call="d")
    record(root, "PostToolUse", recipe="masking", step={"masked": 2}, call="a")
    record(root, "PostToolUseFailure", recipe="_journal", call="b")
    for rule in ("force-push", "force-push", "never-stopped"):
        writer.verb_ran("allow", "guard", str(root), rule)
    writer.verb_ran("undo", "checkpoint", str(root))
    record(root, "Stop", recipe="gate", step={"ms": 2000})
    record(root, "Stop", recipe="background", step={"ms": 60_000}, mode="background")

    assert overview(project) == [
        "Stopped 4, of which you then allowed 3",
        "protected-path 3, allowed 2",
        "force-push 1, allowed 1",
        "Sent back 0, then fixed 0",
        "Secrets masked 2",
        "Undos 1",
        "Time spent waiting 2.0 s",
    ]
    assert overview(project, "--decision", "ask")[0] == "Stopped 3, of which you then allowed 2"


def stop(decision, result=None, session="1", **fields):
    checks = [{"name": "pytest", "result": result, "ms": 1}] if result else []
    return decision, session, {"checks": checks, **fields}


@pytest.mark.parametrize(
    ("stops", "sent", "fixed"),
    [
        ([stop("block", "failed"), stop("block", "failed"), stop("pass", "passed")], 2, 2),
        ([stop("block", "failed"), stop("pass", "known")], 1, 1),
        ([stop("block", "failed"), stop("pass", "timed-out"), stop("pass")], 1, 0),
        ([stop("block", "failed"), stop("pass", "passed", session="2")], 1, 0),
        ([stop("block"), stop("pass", gave_up=True), stop("pass")], 1, 0),
        ([stop("pass", sent_back=True), stop("pass"), stop("pass")], 1, 1),
    ],
)
def test_a_send_back_is_fixed_only_when_a_later_stop_shows_it(project, stops, sent, fixed):
    for decision, session, step in stops:
        record(project.root, "Stop", decision, "gate", step, session=session)
    assert f"Sent back {sent}, then fixed {fixed}" in overview(project)


def test_since_leaves_out_older_runs_of_a_log_that_0_2_0_wrote(project):
    for days in (40, 3):
        start = {"time": time.time() - days * 86400, "event": "PreToolUse"}
        append(f"{days}-0", "start", project=str(project.root), **start)
        step = {"recipe": "guard", "decision": "ask", "ms": 1, "rule": "deploy"}
        append(f"{days}-0", "end", ms=1, decision="ask", recipes=[step])
    assert "deploy 2, allowed 0" in overview(project)
    assert "deploy 1, allowed 0" in overview(project, "--since", "30d")
    assert project.hookgen("log", "--since", "soon", check=False).returncode == 2


def test_unseen(project):
    project.write({"old.py": "1", "same.py": ""}).commit()
    project.write(dict.fromkeys(["old.py", "edited.py", "formatted.py", "new dir/é.py"], "2"))
    record(project.root, tool="Edit", file=f"{project.root}/edited.py")
    record(project.root, tool="Read", file=f"{project.root}/old.py")
    record(project.root, "Stop", step={"files": [f"{project.root}/formatted.py"]})
    assert json.loads(log(project.root, "--unseen", "--json")) == ["new dir/é.py", "old.py"]


def test_a_hook_is_running_until_it_is_killed(project):
    command = [BIN / "hookgen", "trace", "--", "sleep", "60"]
    options = {"stdin": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen(command, cwd=project.root, env=project.env, **options) as hook:
        try:
            assert until(lambda: column("decision", project.root)) == ["running"]
        finally:
            os.killpg(hook.pid, signal.SIGKILL)
        until(lambda: column("decision", project.root) == ["killed"])


def test_a_process_that_took_over_the_number_is_not_the_hook(project):
    append(f"1-{os.getpid():x}", "start", time=time.time() - 86400, event="Stop")
    assert [run.decision for run in Reader().read()] == ["killed"]


def test_torn_and_foreign_lines_are_skipped(project):
    record(project.root, session="1")
    with Path(writer.path()).open("ab") as file:
        file.write(
            b'\xff\n[]\n{"v": 2, "id": "a", "phase": "start", "time": 1}\n{"v": 1, "id": "cu'
        )
    record(project.root, session="2")
    assert column("session", project.root, "--all") == ["1", "2"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["id", "time", "event", "file", "project", "ms", "decision", "recipes"]),
    st.recursive(st.none() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=3),
)
def test_no_value_in_a_record_breaks_the_reader(project, field, value):
    Path(writer.path()).unlink(missing_ok=True)
    append("1-0", "start", **{"time": 1, field: value})
    append("1-0", "end", **{"ms": 1, "decision": "pass", "recipes": [], field: value})
    record(project.root, "Stop")
    assert "Stop" in log(project.root, "--all")


def test_the_log_is_bounded_and_read_across_a_rotation(project):
    reader, read = Reader(), []
    for number in range(40):
        append(f"{number}-0", "start", 500, time=number)
        append(f"{number}-0", "end", 500, ms=1, decision="pass", recipes=[])
        read += [(run.time, run.decision) for run in reader.read()]
    assert read == [(number, "pass") for number in range(40)]
    assert sum(map(len, project.snapshot(project.state).values())) < 1200
    Path(writer.path()).unlink(missing_ok=True)
    assert Reader().read(), "the rotated file is read too"


def test_follow_waits_for_a_log_that_does_not_exist_yet(project):
    command = [BIN / "hookgen", "log", "--follow", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=project.root, env=project.env, **pipes) as follower:
        try:
            follower.stderr.readline()
            for event in ("Stop", "SessionEnd"):
                record(project.root, event)
                assert json.loads(follower.stdout.readline())["event"] == event
                Path(writer.path()).replace(f"{writer.path()}.1")
        finally:
            follower.terminate()
