"""A plain undo takes back the agent's work and nothing else, and leaves nothing worse."""

import os
import shutil
import sqlite3
import stat

import pytest

from tests.support.conversation import Conversation, tree

LINES = "".join(f"line {number}\n" for number in range(1, 31))


def test_saves_pulls_and_other_conversations_stay(project, claude):
    project.git("switch", "-qc", "theirs")
    project.write({"pulled.py": "x\n"}).git("add", "pulled.py")
    project.git("commit", "-qm", "Theirs")
    project.git("switch", "-q", "main")
    Conversation(project).turn("echo x > other.py")
    claude.prompt()
    claude.shell("git pull -q . theirs; echo x | tee new.py src/b.py")
    project.write({"saved.py": "x\n"})
    claude.stop()

    ran = claude.undo("--yes")
    assert ran.status == 0 and "git " not in ran.text and project.read("src/b.py") == "b\n"
    assert {"pulled.py", "other.py", "saved.py", "new.py"} - tree(project.root).keys() == {"new.py"}


def test_an_editors_file_does_not_make_a_question_the_turn_to_undo(project, claude):
    claude.turn("echo x > new.py")
    claude.prompt("What does this do?")
    project.write({".idea/workspace.xml": "1"})
    claude.stop()
    claude.turn("mkdir build; echo x | tee build/a.js run.log")
    claude.undo("--yes")
    assert not (project.root / "new.py").exists() and project.read(".idea/workspace.xml") == "1"


def test_a_save_that_a_write_replaces_can_be_had_back(project, claude):
    claude.prompt()
    project.write({"src/b.py": "my save\n"})
    claude.write("src/b.py", "the agent's\n")
    claude.turn("echo x > later.py")

    (row,) = [row for row in claude.listed() if row["command"] == "Write src/b.py"]
    claude.undo("--to", row["id"], "--yes", "src/b.py")
    assert project.read("src/b.py") == "my save\n"


@pytest.mark.parametrize("is_committed", [True, False])
def test_your_edit_of_another_line_stays(project, claude, is_committed):
    project.write({"a.py": LINES})
    if is_committed:
        project.commit()
    claude.turn("sed -i 's/line 10/by the agent/' a.py")
    project.run("sed", "-i", "s/line 20/by you/", "a.py")

    ran = claude.undo("--yes")
    assert (ran.status, project.read("a.py")) == (0, LINES.replace("line 20", "by you"))
    assert "a.py  (other edits to it stay)" in ran.text
    assert "No file differs" in claude.undo("--yes").text


@pytest.mark.parametrize("name", ["a.py", "new.py"])
def test_on_the_same_line_the_file_is_left_and_named(project, claude, name):
    claude.turn(f"echo by the agent | tee {name} > src/b.py")
    project.write({name: "by you\n"})

    ran = claude.undo("--yes")
    assert (ran.status, project.read(name), project.read("src/b.py")) == (1, "by you\n", "b\n")
    assert f"{name} is left as it is" in ran.text
    assert ran.text.endswith(f"run: hookgen undo --to 1 {name}\n")


def database(path, rows, size):
    """Leaves the last rows in the write-ahead log, as a running server does."""
    folder = path.parent.parent / "building"
    folder.mkdir(exist_ok=True)
    connection = sqlite3.connect(folder / path.name, isolation_level=None)
    connection.executescript("pragma journal_mode=wal; create table if not exists t (x)")
    connection.executemany("insert into t values (?)", [[os.urandom(size)]] * rows)
    connection.execute("pragma wal_checkpoint(truncate)")
    connection.execute("insert into t values (1)")
    for file in folder.iterdir():
        shutil.copy(file, path.parent)
    connection.close()


def rows_in(path):
    connection = sqlite3.connect(path)
    assert connection.execute("pragma integrity_check").fetchone() == ("ok",)
    (count,) = connection.execute("select count(*) from t").fetchone()
    connection.close()
    return count


@pytest.mark.parametrize("how", [[], ["--to", "1"], ["dev.db"], ["dev.db-wal"]])
@pytest.mark.parametrize(("limit", "status", "rows"), [(10, 0, 21), (0.1, 1, 42)])
def test_a_database_comes_back_whole_or_not_at_all(project, claude, how, limit, status, rows):
    claude.options = {"max_ignored_mb": limit}
    project.write({".gitignore": "dev.db*\n.env\n"})
    database(project.root / "dev.db", 20, 10_000)
    claude.prompt()
    call = claude.announce()
    database(project.root / "dev.db", 20, 10_000)
    claude.end(call)

    assert (claude.undo("--yes", *how).status, rows_in(project.root / "dev.db")) == (status, rows)


def test_a_database_that_is_in_use_again_stays(project, claude):
    project.write({"dev.db": "old"})
    claude.turn("echo new > dev.db")
    project.write({"dev.db-wal": "newer"})
    assert (claude.undo("--yes").status, project.read("dev.db")) == (1, "new\n")


@pytest.mark.parametrize("how", [[], ["--to", "1"]])
def test_a_renamed_folder_goes_back_with_what_was_never_copied(project, claude, how):
    claude.options = {"max_ignored_mb": 0.001}
    project.write({"data/big.bin": "x" * 2000, "data/run.log": "log\n", "data/small": "1"})
    before = tree(project.root)
    assert claude.turn("mv data archive") == ""
    assert (claude.undo("--yes", *how).status, tree(project.root)) == (0, before)


@pytest.mark.parametrize("source", ["../elsewhere", "build", "node_modules"])
def test_what_was_moved_in_from_an_uncopied_place_is_not_deleted(project, claude, source):
    project.write({f"{source}/only.txt": "the only copy\n"})
    claude.turn(f"mv {source} archive")
    ran = claude.undo("--yes")
    assert (ran.status, project.read("archive/only.txt")) == (1, "the only copy\n")


@pytest.mark.parametrize("how", [[], ["--to", "1"]])
@pytest.mark.parametrize("agent_commits", [True, False])
def test_the_printed_commands_drop_no_later_commit(project, claude, how, agent_commits):
    claude.turn("echo x > src/b.py" + "; git commit -qm Its src" * agent_commits)
    later = project.write({"mine.py": "x\n"}).commit().git("rev-parse", "HEAD")
    for line in claude.undo("--yes", *how).text.splitlines():
        if line.startswith("  git"):
            project.run("sh", "-c", line)
    assert project.git("rev-parse", "HEAD") == later


def test_a_printed_command_refuses_once_you_have_committed(project, claude):
    claude.turn("echo x > src/b.py; git commit -qm Its src")
    command = claude.undo("--yes").text.splitlines()[-1]
    later = project.commit().git("rev-parse", "HEAD")
    project.run("sh", "-c", command, check=False)
    assert "update-ref" in command and project.git("rev-parse", "HEAD") == later


def test_a_reset_is_the_agents_change(project, claude):
    log = project.commit().git("log")
    before = tree(project.root)
    claude.turn("git reset -q --hard HEAD~")
    project.run("sh", "-ec", claude.undo("--yes").text.splitlines()[-1])
    assert (tree(project.root), project.git("log")) == (before, log)


@pytest.mark.parametrize("how", [[], ["--to", "1"]])
def test_a_private_folder_comes_back_private(project, claude, how):
    project.write({"keys/inner/a": "1"}).run("chmod", "700", "keys")
    claude.turn("rm -r keys")
    claude.undo("--yes", *how)
    assert stat.S_IMODE((project.root / "keys").stat().st_mode) == 0o700


def test_in_a_conversation_undo_takes_back_its_own_last_turn(project, claude):
    claude.turn("echo x > mine.py")
    Conversation(project).turn("echo x > theirs.py")
    claude.undo("--yes", session=claude.session)
    assert {"mine.py", "theirs.py"} & tree(project.root).keys() == {"theirs.py"}
