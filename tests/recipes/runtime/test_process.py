import os
import signal

import psutil
import pytest

from recipes._runtime import git, process
from tests.support.waiting import until


@pytest.fixture(autouse=True)
def scratch_environment(project, monkeypatch):
    monkeypatch.setattr(os, "environ", project.env)


def is_gone(project):
    try:
        return psutil.Process(int(project.read("pid"))).status() == psutil.STATUS_ZOMBIE
    except (psutil.NoSuchProcess, FileNotFoundError):
        return True


@pytest.mark.parametrize("stdin", [b"", b"unread"])
def test_git_gives_its_output_or_none(project, stdin):
    project.write({"big": "é" * 200_000}).commit()
    root = str(project.root)
    assert git.output(root, "show", "HEAD:big", stdin=stdin) == "é" * 200_000
    assert git.output(root, "show", "HEAD:missing", stdin=stdin) is None
    assert git.output(root + "/missing", "status", stdin=stdin) is None
    assert git.output(root, "show", "a\0b", stdin=stdin) is None


@pytest.mark.parametrize("stdin", [b"", b"unread"])
def test_a_git_that_hangs_is_ended_with_its_children(project, stdin):
    hang = "alias.hang=!echo $$ > pid; exec sleep 300"
    assert git.output(str(project.root), "-c", hang, "hang", timeout=1, stdin=stdin) is None
    until(lambda: is_gone(project))


def test_a_run_waits_for_what_the_program_left_printing(project):
    done = process.run("(sleep 0.3; echo late) & echo early >&2", str(project.root), 60)
    assert (done.status, done.stdout, done.stderr) == (0, b"late\n", b"early\n")


def test_a_server_that_holds_the_output_open_does_not_hide_the_status(project):
    program = process.Program("echo up; sleep 300 & exit 3", str(project.root))
    done = program.finish(1e12, linger=1)
    assert (done.status, done.stdout) == (3, b"up\n")


def test_a_log_keeps_only_the_end_of_both_streams(project):
    line = "head -c 5000000 /dev/zero; echo end >&2"
    done = process.Program(line, str(project.root), as_log=True).finish(60)
    assert len(done.stdout) == process.LOG_BYTES and done.stdout.endswith(b"end\n")


def test_an_interruption_ends_what_the_program_left_printing(project):
    def interrupt(*_):
        raise KeyboardInterrupt

    # The child signals once the shell has gone, so only its output is being waited for.
    child = f"while kill -0 $$; do sleep 0.1; done; sleep 0.2; kill -USR1 {os.getpid()}; sleep 300"
    program = process.Program(f"({child}) 2>/dev/null & echo $! >pid", str(project.root))
    before = signal.signal(signal.SIGUSR1, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            program.finish(60)
    finally:
        signal.signal(signal.SIGUSR1, before)
    until(lambda: is_gone(project))
