import random
import time
from pathlib import Path

import pytest

from recipes.checkpoint import capture, links, store, turns
from tests.support.checkpoints import Conversation, tree

DAY = 24 * 3600


@pytest.fixture
def wait(monkeypatch):
    def days(count):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + count * DAY)

    return days


def noise(seed, size=20_000):
    return random.Random(seed).randbytes(size)


def test_the_oldest_go_first_but_never_those_of_a_live_conversation(project, claude):
    claude.options = {"max_total_mb": 0.2}
    before = tree(project.root)
    claude.turn("rm a.py")
    claude.turn("true")
    project.session = "a busy one"
    for number in range(25):
        claude.prompt()
        project.write({"blob": noise(number)})
        claude.send("Stop")
        assert claude.stored_bytes() < 210_000

    ids = claude.store.ids()
    assert ids[:3] == [27, 26, 25] and ids[-2:] == [2, 1] and len(ids) < 15
    claude.undo("--to", 25, "--yes")
    assert (project.root / "blob").read_bytes() == noise(22)
    claude.undo("--to", 1, "--yes")
    assert tree(project.root) == before


def test_old_checkpoints_go_with_their_contents(project, claude, wait):
    claude.turn("echo A=2 > .env")
    wait(13)
    claude.turn("echo A=3 > .env")
    assert claude.store.ids() == [3, 2, 1]

    wait(2)
    claude.prompt()
    assert claude.store.ids() == [3, 2]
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
    assert not links.orphans(claude.store)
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
        claude.announce("make")
    assert claude.stored_bytes() - first < 10 * 500 < first
    assert Path(claude.store.path("checkpoints", "11")).exists()


def test_many_newer_conversations_do_not_push_out_a_live_turn(project, claude, monkeypatch):
    monkeypatch.setattr(turns, "MAX_TURNS", 2)
    claude.prompt()
    for number in range(5):
        project.write({"a.py": str(number)})
        claude.prompt(session_id=f"other-{number}")
    claude.shell("rm .env")
    assert "undo --to 1 .env" in claude.send("Stop")
