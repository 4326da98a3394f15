"""A checkpoint or an undo that is killed before any one of its writes loses nothing."""

import itertools
import os
import shutil
import signal
import sys

import pytest

from tests.support.conversation import tree

WRITES = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link", "os.symlink", "os.chmod")
# Python warns of a fork beside pytest-xdist's thread, which the child never uses.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]


@pytest.fixture(params=[3, pytest.param(1, marks=pytest.mark.ci_only)])
def stride(request):
    return request.param


def is_killed_at(point, action):
    """Runs the action in a child process that is killed just before its Nth change to the disk."""
    if (child := os.fork()) == 0:
        count = itertools.count(1)

        def watch(event, arguments):
            is_write = event in WRITES or (event == "open" and arguments[2] & os.O_WRONLY)
            if is_write and "scratch" not in str(arguments[0]) and next(count) == point:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        try:
            action()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


def each_kill(project, stride, action):
    """Yields after each kill, and puts everything back before the next."""
    shutil.copytree(project.home, saved := project.folder / "saved", symlinks=True)
    for point in itertools.count(1, stride):
        if not is_killed_at(point, action):
            assert point > 20
            return
        yield
        shutil.rmtree(project.home)
        shutil.copytree(saved, project.home, symlinks=True)


def test_a_checkpoint_that_is_killed_while_it_stores_and_prunes(project, claude, stride):
    project.git("gc", "-q")
    claude.prompt()
    project.write({"old": "1"})
    first = tree(project.root)
    claude.announce("make")
    project.write({"old": "2", "new.py": "new\n"}).git("commit", "-qam", "More")
    claude.options = {"keep_days": 0}
    second = tree(project.root)

    for _ in each_kill(project, stride, lambda: claude.announce("make")):
        claude.announce("make")
        number = claude.store.numbers()[0]
        project.run("rm", "-rf", ".git", "a.py", "new.py", "src", ".env")
        for wanted, target in ((second, number), (first, 2)):
            assert (claude.undo("--to", target, "--yes").status, tree(project.root)) == (0, wanted)


def test_an_undo_that_is_killed(project, claude, stride):
    (project.root / "link").symlink_to("a.py")
    project.git("gc", "-q")
    before = tree(project.root)
    claude.turn("rm -r src link .env; echo x | tee src a.py; mkdir -p new/x; echo y > new/x/y")
    project.write({"notes/draft.md": "typed after the turn\n"})
    before["notes/draft.md"] = tree(project.root)["notes/draft.md"]
    after = tree(project.root)

    for _ in each_kill(project, stride, lambda: claude.undo("--yes")):
        kept = claude.store.numbers()[0] if tree(project.root) != after else None
        assert (claude.undo("--yes").status, tree(project.root)) == (0, before)
        claude.undo("--to", kept or claude.store.numbers()[0], "--yes")
        assert tree(project.root) == after


def test_hooks_that_run_at_once_share_one_checkpoint(project, claude):
    children = []
    for _ in range(6):
        if (child := os.fork()) == 0:
            try:
                claude.announce("make")
                os._exit(len(claude.told_before))
            finally:
                os._exit(1)
        children.append(child)
    assert [os.waitpid(child, 0)[1] for child in children] == [0] * 6
    assert claude.store.numbers() == [1]
