import random
import time
from pathlib import Path

import pytest

from recipes._journal import capture, links, store
from tests.support.conversation import Conversation, tree

pytestmark = pytest.mark.slow

DAY = 24 * 3600


@pytest.fixture
def wait(monkeypatch):
    def days(count):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + count * DAY)

    return days


def noise(seed, size=20_000):
    return random.Random(seed).randbytes(size)


def test_what_churns_goes_first_and_vanished_work_last(project, claude):
    claude.options = {"max_total_mb": 0.2}
    project.write({"notes/draft.md": noise("draft", 30_000)})
    before = tree(project.root)
    command = claude.turn("rm -r notes").splitlines()[-1]
    for number in range(20):
        claude.prompt()
        call = claude.announce()
        project.write({"dev.db": noise(number), "a.py": f"version {number}\n"})
        claude.end(call)
        assert claude.stored_bytes() < 230_000

    assert claude.undo("--yes").status == 0
    assert (project.root / "dev.db").read_bytes() == noise(18)
    assert claude.undo(*command.split()[3:], "--yes").status == 0
    assert tree(project.root)["notes/draft.md"] == before["notes/draft.md"]

    ran = claude.undo("--to", 5, "--yes")
    assert project.read("a.py") == "version 2\n"
    assert ran.status == 1 and "dev.db is left as it is" in ran.text


def test_old_checkpoints_go_with_their_contents(project, claude, wait):
    claude.turn("echo A=2 > .env")
    wait(13)
    claude.turn("echo A=3 > .env")
    assert claude.store.numbers() == [3, 2, 1]

    wait(2)
    claude.prompt()
    assert claude.store.numbers() == [3, 2]
    assert b"A=1\n" not in [data for _, data in tree(claude.store.folder).values()]


def test_the_store_of_a_deleted_project_expires(claude, new_project, monkeypatch, wait):
    claude.prompt()
    other = Conversation(new_project("other"), monkeypatch)
    for days, stores in ((13, 2), (2, 1)):
        wait(days)
        other.prompt()
        assert len(list(Path(store.root()).iterdir())) == stores


def test_what_git_has_dropped_is_kept_while_a_checkpoint_needs_it(project, claude, wait):
    drop = "git reflog expire --expire=now --all && git gc -q --prune=now"
    project.write({"big": noise(1)}).commit()
    claude.turn(f"git reset -q --hard HEAD~ && {drop}")
    wait(2)
    claude.turn("echo x > new")
    claude.undo("--to", 1, "--yes", "big")
    assert (project.root / "big").read_bytes() == noise(1)

    wait(15)
    claude.prompt()
    assert not links.orphans(claude.store, {""})
    claude.shell("rm -rf .git src")
    claude.undo("--yes")
    assert project.read("src/b.py") == "b\n"


def test_checkpoints_share_their_list_of_files(project, claude, monkeypatch):
    # Otherwise the files' signatures are stored too, if the test runs for long enough.
    monkeypatch.setattr(capture, "_SETTLED_SECONDS", 3600)
    project.write({f"many/{number}": str(number) for number in range(300)})
    claude.prompt()
    first = claude.stored_bytes()
    for number in range(10):
        project.write({"a.py": str(number)})
        claude.prompt()
    assert claude.stored_bytes() - first < 10 * 500 < first
    assert Path(claude.store.path("checkpoints", "11")).exists()


def test_two_worktrees_do_not_keep_each_others_old_packs(project, claude, wait):
    project.git("worktree", "add", "-q", linked := project.root.parent / "w")
    other = Conversation(project)
    other.cwd = linked
    for number in range(3):
        project.write({"big": noise(number)}).commit().git("gc", "-q", "--prune=now")
        project.git("merge", "-q", "main", cwd=linked)
        wait(2)
        for conversation in (claude, other):
            conversation.turn("true")

    in_git = {file.name for file in (project.root / ".git/objects/pack").glob("*.pack")}
    assert {file.name for file in Path(store.root()).rglob("*.pack")} == in_git
