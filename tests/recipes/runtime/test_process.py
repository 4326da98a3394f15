import os

import psutil
import pytest

from recipes._runtime import git
from tests.support.waiting import until


@pytest.fixture(autouse=True)
def scratch_environment(project, monkeypatch):
    monkeypatch.setattr(os, "environ", project.env)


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

    def is_gone():
        try:
            return psutil.Process(int(project.read("pid"))).status() == psutil.STATUS_ZOMBIE
        except (psutil.NoSuchProcess, FileNotFoundError):
            return True

    until(is_gone)
