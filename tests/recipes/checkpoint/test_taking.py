"""When a checkpoint is taken, what it leaves out, and what a failure costs."""

import contextlib
import errno
import os
import resource
import stat
from pathlib import Path

import pytest

from recipes._journal import capture, store, survey
from tests.support.conversation import Conversation, tree

pytestmark = pytest.mark.slow


def stores():
    return list(Path(store.root()).iterdir())


def held(claude):
    return sorted(
        path for path, entry in claude.store.last_checkpoint().files.items() if " " in entry
    )


@pytest.mark.parametrize(
    ("tool", "tool_input", "taken"),
    [
        ("Bash", {"command": "git status && cat a.py | head"}, False),
        ("Read", {"file_path": "a.py"}, False),
        ("Write", {"file_path": "a.py", "content": ""}, True),
        ("Bash", {"command": "rm -rf .git"}, False),
        ("Bash", {"command": "sh regen.sh"}, True),
        ("Bash", {"command": "git reset --hard"}, True),
        ("PowerShell", {"command": "./regen.ps1"}, True),
        ("mcp__files__write", {"path": "a.py"}, True),
    ],
)
def test_each_call_that_may_run_and_write_gets_one(project, claude, tool, tool_input, taken):
    project.install("guard", "checkpoint")
    project.tool(tool, **tool_input)
    assert bool(claude.store.numbers()) == taken


def test_nothing_is_stored_when_nothing_differs(project, claude):
    claude.turn("true")
    claude.turn("touch a.py .env; mkdir build; echo x | tee build/x run.log; git add -A")
    assert claude.store.numbers() == [1] and held(claude) == [".env", "a.py", "notes/draft.md"]


def test_a_file_is_read_again_only_when_it_has_changed(project, claude, monkeypatch):
    monkeypatch.setattr(capture, "_SETTLED_SECONDS", 0)
    claude.prompt()
    read, original = [], capture.read_version
    monkeypatch.setattr(
        capture, "read_version", lambda *given: read.append(given[0]) or original(*given)
    )
    times = (project.root / ".env").stat()
    project.write({".env": "A=2\n"})
    os.utime(project.root / ".env", ns=(times.st_atime_ns, times.st_mtime_ns))
    claude.announce("make")
    assert [Path(file).name for file in read if Path(file).exists()] == [".env"]


def test_work_is_copied_and_what_can_be_rebuilt_is_not(project, claude):
    project.write({".gitignore": project.read(".gitignore") + "env/\nvendor/\n"})
    work = ["dev.db", "data/uploads/a.png", "dist/notes.md"]
    rebuilt = ["build/a.js", "node_modules/a/i.js", "run.log", "env/pyvenv.cfg", "vendor/a.php"]
    project.write(dict.fromkeys([*work, *rebuilt, "data/cache/x", ".venv/bin/x"], "x"))
    os.mkfifo(project.root / "notes" / "pipe")
    assert claude.prompt() == ""
    assert held(claude) == sorted([*work, ".env", ".gitignore", "a.py", "notes/draft.md"])


@pytest.mark.parametrize(
    ("options", "files", "told"),
    [
        ({"max_file_mb": 0.001}, {"big.bin": 1001}, "big.bin (larger than checkpoint.max_file_mb)"),
        ({"max_ignored_mb": 0.001}, {"a.db": 1001}, "a.db (larger than checkpoint.max_ignored_mb)"),
        ({"max_files": 3}, {"x/y/deep": 1}, "x/y/deep (past checkpoint.max_files)"),
        (
            {"max_total_mb": 0.1},
            {"big.bin": 50_001},
            "big.bin (past half of checkpoint.max_total_mb)",
        ),
        ({}, {f"data/{n}": 1 for n in range(9)}, "data/ (ignored, and more than 5 files)"),
    ],
)
def test_what_a_limit_leaves_out_is_told_once(project, claude, monkeypatch, options, files, told):
    monkeypatch.setattr(survey, "MAX_IN_IGNORED_FOLDER", 5)
    monkeypatch.setattr(survey, "MAX_AT_ITS_TOP", 2)
    claude.options = options
    project.write({name: "x" * size for name, size in files.items()})

    assert claude.prompt() == f"hookgen: checkpoints leave out {told}."
    assert held(claude) == [".env", "a.py", "notes/draft.md"]
    assert claude.stop() == claude.prompt(session_id="another") == ""


def test_a_database_beside_many_uploads_is_kept(project, claude, monkeypatch):
    monkeypatch.setattr(survey, "MAX_IN_IGNORED_FOLDER", 5)
    project.write({"data/dev.db": "rows", **{f"data/uploads/{n}": "x" for n in range(9)}})

    assert "data/dev.db" in claude.turn("rm data/dev.db; echo new > data/new.txt")
    claude.undo("--yes")
    assert (project.read("data/dev.db"), project.read("data/new.txt")) == ("rows", "new\n")


def test_after_a_listing_that_was_cut_short_nothing_is_deleted(new_project, monkeypatch):
    project = new_project(git=False).write({f"d/{number}": "x" for number in range(9)})
    claude, before = Conversation(project, monkeypatch), tree(project.root)
    with monkeypatch.context() as patched:
        patched.setattr(survey, "MAX_IN_FOLDER", 5)
        assert "more than 5 files" in claude.prompt()
        call = claude.announce()
    project.run("sh", "-c", "echo y | tee d/*")
    claude.end(call)
    claude.undo("--yes")
    assert tree(project.root).keys() == before.keys()


def test_the_store_is_private(project, claude):
    claude.turn("echo x > new.py")
    paths = [Path(store.root()), *Path(store.root()).rglob("*")]
    # A link to one of git's objects has git's mode, behind the private folders.
    modes = {
        stat.S_IMODE(path.stat().st_mode)
        for path in paths
        if path.is_dir() or path.stat().st_nlink == 1
    }
    assert modes == {0o700, 0o600}


def test_a_state_folder_inside_the_project_is_not_copied(project, claude, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(project.root / "state"))
    claude.turn("rm a.py")
    assert held(claude) == [".env", "notes/draft.md"]
    claude.undo("--yes")
    assert claude.store.numbers() == [2, 1]


def test_the_home_folder_is_never_copied(project, new_project, monkeypatch):
    project.git("init", cwd=project.home)
    inside = new_project("inside", git=False).write({"a.py": "a\n"})
    claude = Conversation(inside, monkeypatch)
    claude.turn("rm a.py")
    claude.undo("--yes")
    assert inside.read("a.py") == "a\n" and len(stores()) == 1

    claude.cwd = project.home
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.home))
    assert "home folder" in claude.prompt() and len(stores()) == 1


@contextlib.contextmanager
def full_disk():
    """No file can grow, in this process or in git."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_turn_on_a_full_disk_is_told_once_and_undo_stops_there(project, claude):
    claude.turn("echo good > good.py")
    project.write({"mine.py": "mine\n"})
    with full_disk():
        told = [claude.prompt(), claude.shell("rm a.py"), claude.stop()]
    assert "File too large" in told[0] and told[1:] == ["", ""]
    before = tree(project.root)

    ran = claude.undo("--yes")
    assert (ran.status, tree(project.root)) == (1, before) and "was not recorded" in ran.text

    assert claude.undo("--to", claude.store.numbers()[0], "--yes", "a.py").status == 0
    claude.turn("rm good.py")
    assert claude.undo("--yes").status == 0 and project.read("good.py") == "good\n"


def test_an_undo_on_a_full_disk_changes_nothing(project, claude):
    claude.turn("echo later > a.py")
    before = tree(project.root)
    with pytest.raises(OSError, match="File too large"), full_disk():
        claude.undo("--yes")
    assert tree(project.root) == before


def test_on_another_disk_uncommitted_work_is_still_kept(project, claude, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    before = tree(project.root)
    assert "committed files depend on .git" in claude.prompt()
    assert ".git" not in claude.turn("rm -r a.py src")
    assert (claude.undo("--yes").status, tree(project.root)) == (0, before)

    claude.turn("rm -rf .git a.py")
    ran = claude.undo("--yes")
    assert (ran.status, tree(project.root)) == (1, before) and "committed files" in ran.text
    assert "To bring it back" not in ran.text


@pytest.mark.parametrize("name", ["about", "signatures", "checkpoints/1"])
def test_a_damaged_record_does_not_stop_the_next_checkpoint(project, claude, name):
    claude.prompt()
    Path(claude.store.path(name)).write_bytes(b"\0\0")
    before = tree(project.root)
    claude.turn("rm a.py")
    claude.undo("--yes")
    assert tree(project.root) == before


def test_an_unpacked_repository_cannot_have_git_start_a_program(project, claude):
    project.git("init", "unpacked")
    project.write({"unpacked/a.py": "a\n"}).git("add", "-A", cwd="unpacked")
    project.git("config", "core.fsmonitor", "touch $HOME/ran; false", cwd="unpacked")
    claude.prompt()
    assert "unpacked/a.py" in held(claude) and not (project.home / "ran").exists()


def test_half_a_checkpoint_does_not_stay_on_a_full_disk(project, claude, monkeypatch):
    claude.prompt()
    objects = sorted(claude.store.names("objects"))
    project.write({"new.bin": "x" * 1000})

    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(store.Store, "save", fail)
    claude.announce("make")
    assert "No space" in claude.told_before
    assert sorted(claude.store.names("objects")) == objects


def test_thousands_of_unpacked_objects_are_linked_before_the_first_command(project, claude):
    project.write({f".git/objects/17/{number:038}": "" for number in range(5)})
    claude.prompt()
    assert not claude.store.names("git")
    claude.shell("rm -rf .git src")
    claude.undo("--yes")
    assert project.read("src/b.py") == "b\n"


@pytest.mark.parametrize("setup", ["rm -rf .git", "echo broken > .git/index"])
def test_without_gits_word_no_name_is_taken_for_build_output(project, claude, setup):
    project.write({"src/cache/lru.py": "x\n", "build/release.sh": "y\n"}).run("sh", "-c", setup)
    before = tree(project.root)
    claude.turn("rm -r src build")
    assert (claude.undo("--yes").status, tree(project.root)) == (0, before)


def test_ignored_backups_and_scratch_notes_come_back(project, claude):
    project.write({".gitignore": ".env*\ntmp/\n*.orig\n"}).commit()
    project.write({".env.bak": "B=2\n", "tmp/notes.md": "ideas\n", "a.orig": "old\n"})
    before = tree(project.root)
    assert ".env.bak, a.orig, tmp/notes.md" in claude.turn("git clean -fdxq")
    assert (claude.undo("--yes").status, tree(project.root)) == (0, before)


def test_data_files_do_not_crowd_out_the_source(project, claude):
    claude.options = {"max_files": 20}
    project.write({f"set/{number}.json": "1" for number in range(50)})
    project.write({f"set/runs/{number}/result.csv": "1" for number in range(50)})
    project.write({"src/deep/in/the/tree/new.py": "x\n", "set/runs/read/me/load.py": "y\n"})
    claude.prompt()
    assert {"src/deep/in/the/tree/new.py", "set/runs/read/me/load.py"} <= set(held(claude))


def test_every_file_that_is_left_out_is_told_however_many_were_before(project, claude):
    claude.options = {"max_file_mb": 0.0001}
    project.write({f"large/{number}": "x" * 101 for number in range(250)})
    assert "and 240 more" in claude.prompt()
    project.write({"last": "x" * 101})
    assert "leave out last (" in claude.prompt()


def test_excluded_files_are_nowhere_in_the_state_folder(project, claude):
    claude.options = {"exclude": ["*.pem", "a.py"]}
    project.write({"key.pem": "hunter2"})
    claude.turn("echo hunter2 | tee -a key.pem a.py")
    claude.write("key.pem", "hunter2!")
    claude.undo("--yes")
    assert not any(b"hunter2" in data for _, data in tree(project.state).values())


@pytest.mark.parametrize("damage", [b"", b"A=9\n"])
def test_a_damaged_copy_is_made_again(project, claude, monkeypatch, damage):
    monkeypatch.setattr(capture, "_SETTLED_SECONDS", 0)
    claude.turn("true")
    digest = claude.store.last_checkpoint().files[".env"].digest
    Path(claude.store.path("objects", digest)).write_bytes(damage)
    claude.turn("rm .env")
    assert (claude.undo("--yes").status, project.read(".env")) == (0, "A=1\n")


def test_a_renamed_project_keeps_its_checkpoints(project, claude):
    claude.turn("rm a.py")
    claude.cwd = project.root.rename(project.root.parent / "renamed")
    assert claude.undo("--yes").status == 0
    assert "the user's edit" in (claude.cwd / "a.py").read_text() and len(stores()) == 1


def test_a_new_project_does_not_take_a_deleted_ones_checkpoints(project, claude):
    claude.prompt()
    # The same inode, as a file system often gives to the next new folder.
    project.run("sh", "-c", "rm -rf .git ./* .env .gitignore; git init -q")
    claude.cwd = project.root.rename(project.root.parent / "unrelated")
    assert "no checkpoints" in claude.undo("--yes").text
