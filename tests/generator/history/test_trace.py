import json
import os
import random
import resource
import signal
import subprocess

import pytest

from hookgen.history.trace import cause, decision, hook_name
from tests.support.template import BIN
from tests.support.waiting import until

pytestmark = pytest.mark.slow

TRACE = [BIN / "hookgen", "trace"]


def trace(project, *words, stdin=b"{}", env=None, **options):
    env = {**project.env, **(env or {})}
    return subprocess.run(
        [*TRACE, *words], input=stdin, cwd=project.root, env=env, capture_output=True, **options
    )


def started(project, script):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(
        [*TRACE, "--", "sh", "-c", script], cwd=project.root, env=project.env, **pipes
    )


@pytest.mark.parametrize("status", [0, 1, 2, 255])
def test_every_byte_and_the_status_are_handed_on(project, status):
    data = random.Random(0).randbytes(3_000_000)
    done = trace(project, "--", "sh", "-c", f"tee copy; cat copy >&2; exit {status}", stdin=data)
    assert (done.returncode, done.stdout == data, done.stderr == data) == (status, True, True)


def test_arguments_reach_the_hook_in_both_spellings(project):
    words = ["printf", "%s|", "--help", "--", "", "a b", "$HOME"]
    for options in (["--name", "lint"], ["--name=lint"]):
        assert trace(project, *options, "--", *words).stdout == b"--help|--||a b|$HOME|"
    assert [record["hook"] for record in project.log()[::2]] == ["lint", "lint"]
    assert trace(project, "--").returncode == 2


def test_a_hook_that_reads_nothing_or_has_no_first_line_still_runs(project):
    project.write({"hook": "echo ran"})
    (project.root / "hook").chmod(0o755)
    done = trace(project, "--", "./hook", stdin=b" " * 1_000_000)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"ran\n", b"")


def test_input_that_comes_late_reaches_the_hook_before_it_ends(project):
    with started(project, "echo up; read -r line; echo $line") as process:
        assert process.stdout.readline() == b"up\n"
        process.stdin.write(b"late\n")
        process.stdin.flush()
        assert (process.stdout.readline(), process.wait()) == (b"late\n", 0)


def test_a_command_that_cannot_start_is_recorded(project):
    project.write({"hook.sh": ""})
    assert trace(project, "--", "no-such-hook").returncode == 127
    assert trace(project, "--", "./hook.sh").returncode == 126
    steps = [record["recipes"][0] for record in project.log()[1::2]]
    assert [(step["recipe"], step["error"]) for step in steps] == [
        ("no-such-hook", "cannot start: No such file or directory"),
        ("hook.sh", "cannot start: Permission denied"),
    ]


def test_a_signal_reaches_the_hook_and_its_death_is_repeated(project):
    with started(project, "trap 'exit 7' TERM; echo up; while sleep 0.05; do :; done") as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait() == 7
    assert trace(project, "--", "sh", "-c", "kill -9 $$").returncode == -signal.SIGKILL
    assert project.log()[-1]["decision"] == "killed"


def test_a_process_left_behind_is_not_waited_for_and_loses_nothing(project):
    with started(
        project, "(until [ -e go ]; do sleep 0.05; done; echo late) & echo early"
    ) as process:
        try:
            until(lambda: process.poll() == 0)
        finally:
            project.write({"go": ""})
        assert process.stdout.read() == b"early\nlate\n"


def test_a_log_that_cannot_be_written_changes_nothing(project):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    for options in ({"preexec_fn": fill_the_disk}, {"env": {"XDG_STATE_HOME": os.devnull}}):
        done = trace(project, "--", "sh", "-c", "cat; echo no >&2; exit 2", **options)
        assert (done.returncode, done.stdout, done.stderr) == (2, b"{}", b"no\n")


def test_a_crash_keeps_its_cause_and_nothing_private(project):
    project.write(
        {"hook.sh": 'seq 9999 >&2; cat >&2; echo "$1 $MY_TOKEN: disk on fire" >&2; exit 1'}
    )
    payload = json.dumps({"prompt": "walrus"}).encode()
    trace(project, "--", "sh", "hook.sh", "narwhal", stdin=payload, env={"MY_TOKEN": "dugong"})
    assert project.log()[1]["recipes"][0]["error"].endswith("disk on fire")
    assert not any(word in str(project.log()) for word in ("walrus", "narwhal", "dugong"))
    assert not (project.state / "log.jsonl").stat().st_mode & 0o077


@pytest.mark.parametrize(
    "line",
    [
        "cannot reach postgres://app:§@db.internal/shop",
        "curl: (22) https://chat.example.com/api/hooks/7/§ returned 404",
        "Max retries exceeded with url: /services/§ (refused)",
        "login failed with password=§",
        f"https://example.com/{'a/' * 400}§",
    ],
)
def test_a_secret_in_stderr_is_not_kept(line):
    kept = cause(1, f"{line.replace('§', 'otter')} today".encode(), b"{}", [])
    assert "otter" not in kept
    assert kept.endswith("today")


def test_it_loads_none_of_the_heavy_libraries(project):
    imports = trace(project, "--", "true", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "hookgen.history.trace" in loaded
    assert not loaded & {"copier", "typer", "rich", "jinja2", "psutil"}


def test_its_records_agree_with_those_of_a_generated_hook(project):
    project.install("audit")
    fields = {"tool_name": "Edit", "tool_input": {"file_path": "a.py"}}
    project.fire("PostToolUse", **fields)
    trace(
        project, "--", "true", stdin=json.dumps(project.payload("PostToolUse", **fields)).encode()
    )
    start, end, traced_start, traced_end = project.log()
    particular = {name: traced_start[name] for name in ("id", "time", "source", "hook")}
    start.pop("agent", None)
    assert traced_start == {**start, **particular}
    assert traced_end.keys() == end.keys()
    assert traced_end["recipes"][0].keys() == end["recipes"][-1].keys()


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("/usr/bin/python3.12 -u /x/check.py --key k", "check.py"),
        ("uv run --script hooks/stop.py", "stop.py"),
        ("env KEY=k node lint.mjs", "lint.mjs"),
        ("./notify.sh secret.py", "notify.sh"),
        ("bash -lc secret.sh", "bash"),
        ("python3 -m tool secret.py", "python3"),
        ("node --token hunter2", "node"),
    ],
)
def test_name(command, name):
    assert hook_name(command.split()) == name


@pytest.mark.parametrize(
    ("event", "status", "answer", "specific", "expected"),
    [
        ("PreToolUse", 0, {}, {"permissionDecision": "ask"}, "ask"),
        ("PreToolUse", 1, {}, {"permissionDecision": "deny"}, "deny"),
        ("PreToolUse", 2, {}, {"permissionDecision": "allow"}, "deny"),
        ("PreToolUse", 0, {"permissionDecision": "deny"}, {}, "pass"),
        ("PreToolUse", 0, {}, {"permissionDecision": ["deny"], "decision": 5}, "pass"),
        ("PermissionRequest", 0, {}, {"decision": {"behavior": "allow"}}, "allow"),
        ("UserPromptSubmit", 0, {"decision": "block"}, {}, "block"),
        ("Stop", 0, {}, {"additionalContext": "More."}, "block"),
        ("Stop", 2, {}, {}, "block"),
        ("SessionStart", 2, {}, {}, "error"),
    ],
)
def test_decision(event, status, answer, specific, expected):
    stdout = json.dumps({**answer, "hookSpecificOutput": {"hookEventName": event, **specific}})
    assert decision(event, status, stdout.encode()) == expected
