"""What one shell call changed, whatever it did with git."""

import shutil

import pytest

from recipes._journal import survey
from recipes._runtime.git import history
from tests.support.conversation import Conversation
from tests.support.tools import newest_git


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("touch a.py mine.py", []),
        ("git stash -uq && git stash pop -q", []),
        ("git add -A", []),
        ("git add -A && git commit -qm Mine", []),
        ("git switch -qc topic", []),
        ("mkdir build node_modules && echo x | tee build/x node_modules/x .env", []),
        ("echo x >> src/b.py && git checkout -q src/b.py", []),
        ("echo x >> src/b.py && git add src && echo b > src/b.py", []),
        ("git rm -q --cached src/b.py", []),
        ("git update-index --assume-unchanged src/b.py", []),
        ("mkdir .claude && echo {} > .claude/settings.local.json", []),
        ("git init -q new/clone && echo x > new/clone/c.py", []),
        ("git clone -q . clone", []),
        ("rm -rf .git", []),
        ("mkdir -p n/e/build n/o && touch n/e/build/x n/e/.env n/o/.env n/e/c.py", ["n/e/c.py"]),
        ("mkdir -p n/w && echo '*.o' > n/.gitignore && touch n/w/a.o", ["n/.gitignore"]),
        ("mkdir -p n/env/lib && echo '*' > n/env/.gitignore && touch n/env/lib/a n/b", ["n/b"]),
        ("echo x >> a.py", ["a.py"]),
        ("git checkout -q a.py", ["a.py"]),
        ("chmod +x a.py", ["a.py"]),
        ("printf 'b\\r\\n' > src/b.py", ["src/b.py"]),
        ("rm mine.py src/b.py", ["mine.py", "src/b.py"]),
        ("git mv src lib", ["lib/b.py", "src/b.py"]),
        ("mkdir -p 'n w/深' && echo x > 'n w/深/-c \".py'", ['n w/深/-c ".py']),
        ("ln -s a.py link", ["link"]),
        ("echo x >> src/b.py && git commit -qam Work", ["src/b.py"]),
        ("echo x >> src/b.py && git commit -qam Work --amend", ["src/b.py"]),
        ("git rm -q src/b.py && git commit -qm Work", ["src/b.py"]),
        ("git switch -qc t && echo x >> src/b.py && git commit -qm W src && git switch -q -", []),
    ],
)
def test_what_counts_in_a_dirty_tree(project, claude, script, expected):
    project.write({"a.py": "the user's edit\n", "mine.py": "mine\n"})
    claude.turn(script)

    assert claude.changed() == expected
    shared = [path for path, change in claude.changes().items() if change.shared]
    assert shared == [path for path in expected if path in ("a.py", "mine.py")]


@pytest.mark.parametrize("move", ["switch -q other", "merge -q other", "pull -q --no-ff . other"])
def test_other_peoples_commits_are_not_the_turns_work(project, claude, move):
    project.git("switch", "-qc", "other")
    project.write({"theirs.py": "x\n", "a.py": "theirs\n"}).commit().git("switch", "-q", "main")
    claude.prompt()
    claude.shell(f"git {move}; echo mine >> a.py")
    assert claude.changed() == ["a.py"]
    assert claude.journal().read(claude.changes()["a.py"].before) == b"theirs\n"

    claude.shell("echo x > new.py; git add new.py; git commit -qm New")
    assert claude.changed() == ["a.py", "new.py"]


@pytest.mark.parametrize(
    ("commit", "merge", "expected"),
    [
        ("git commit", "merge -q w", ["new.py"]),
        ("git commit", "merge -q --no-ff w", ["new.py"]),
        ("git commit", "rebase -q w", ["new.py"]),
        ("git commit --date=2001-01-01T00:00", "merge -q w", []),
        ("git -c user.email=other@example.com commit", "merge -q w", []),
    ],
)
def test_work_merged_from_another_worktree(claude, commit, merge, expected):
    claude.prompt()
    claude.shell(f"git worktree add ../w; cd ../w; echo x > new.py; git add .; {commit} -qm New")
    claude.shell(f"git {merge} && git worktree remove ../w && git branch -d w")
    assert claude.changed() == expected


def test_undoing_a_commit_changes_no_file(project, claude):
    project.write({"a.py": "later\n"}).commit()
    claude.turn("git reset --soft HEAD~")
    assert claude.changed() == []


def test_commits_count_without_a_reflog(project, claude):
    project.git("config", "core.logAllRefUpdates", "false")
    shutil.rmtree(project.root / ".git" / "logs")
    claude.turn("echo x > new.py; git add -A; git commit -qm New")
    assert claude.changed() == ["new.py"]


@pytest.mark.parametrize("git", [True, False])
def test_before_the_first_commit_and_outside_git(new_project, monkeypatch, git):
    project = new_project(git=git).write({"old.py": "x\n", "src/a.py": "x\n", "gone.py": "x\n"})
    claude = Conversation(project, monkeypatch, "gate")
    claude.turn("echo y | tee src/a.py src/new.py; rm gone.py")
    assert claude.changed() == ["gone.py", "src/a.py", "src/new.py"]

    claude.shell("git init; echo z > last.py; git add -A; git commit -m First")
    assert claude.changed() == ["gone.py", "last.py", "src/a.py", "src/new.py"]


def test_a_walk_that_is_cut_short_invents_no_change(new_project, monkeypatch):
    monkeypatch.setattr(survey, "MAX_IN_FOLDER", 6)
    project = new_project(git=False).write({"a": "", **{f"d/{n}": "" for n in range(9)}})
    claude = Conversation(project, monkeypatch, "gate")
    claude.prompt()
    call = claude.announce()
    listed = sorted(path for path in claude.store.last_checkpoint().files if len(path) == 3)
    project.run("rm", "a", *listed[:4])
    claude.end(call)
    assert claude.changed() == ["a", *listed[:4]]


def test_a_project_that_the_repository_around_it_ignores(project, claude, monkeypatch):
    project.write({"build/app/.claude/hookgen.json": "{}", "build/app/a.py": "1"})
    claude.cwd = project.root / "build" / "app"
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(claude.cwd))
    claude.turn("echo 2 > b.py")
    assert claude.journal().in_project(claude.changed()) == ["b.py"]


def test_each_worktree_has_its_own_changes(project, claude):
    tree = project.root / ".claude" / "worktrees" / "w"
    project.git("worktree", "add", "-q", tree)
    claude.prompt()
    claude.write(tree / "by-tool.py", "x\n")
    assert (claude.changed(), claude.journal().elsewhere()) == ([], {str(tree): ["by-tool.py"]})

    claude.cwd = tree
    claude.shell("echo x > c.py; git add c.py; git commit -qm C; rm a.py")
    assert claude.changed() == ["a.py", "by-tool.py", "c.py"]
    assert claude.journal().elsewhere() == {}


def test_work_in_a_worktree_that_the_turn_made(project, claude):
    claude.turn("git worktree add -q ../w; echo x > ../w/new.py")
    assert claude.journal().elsewhere() == {str(project.root.parent / "w"): ["new.py"]}


def test_files_inside_a_submodule(project, new_project, claude):
    library = new_project("library").write({"x.py": "x\n", "y.py": "y\n"}).commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    project.commit().write({"lib/y.py": "mine\n"})
    claude.turn("echo new > lib/x.py")
    assert claude.changed() == ["lib/x.py"]
    assert claude.journal().read(claude.changes()["lib/x.py"].before) == b"x\n"

    claude.shell("git -C lib commit -qam Inner; git commit -qam Outer")
    assert claude.changed() == ["lib/x.py"]


def test_the_repository_is_never_written(project, claude):
    claude.prompt()
    call = claude.announce()
    project.write({"new/c.py": "x\n"}).commit().run("touch", "-d", "2001-01-01", "a.py")
    before = project.snapshot(project.root / ".git")
    claude.end(call)
    claude.write("a.py", "edited\n")
    assert claude.changed() == ["a.py", "new/c.py"]
    assert project.snapshot(project.root / ".git") == before


def test_ignored_files_are_watched_and_not_copied(project, claude):
    project.write({".gitignore": ".env\nbuild/\ndist/\nconf/\n"}).commit()
    project.write({".env": "A=hunter2\n", "dist/a": "1", "build/a": "1", "conf/prod.yml": "1"})
    claude.config = {"guard": {"protect": ["dist/"]}}
    claude.turn("rm .env; echo 22 | tee dist/b build/b conf/prod.yml")

    assert (claude.changed(), [*claude.changes()]) == ([], [".env", "conf/prod.yml", "dist/b"])
    assert not any(b"hunter2" in data for data in project.snapshot(project.state).values())


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_is_told_to_overlook(project, claude, flag):
    project.git("update-index", flag, "a.py", "src/b.py")
    project.write({"src/b.py": "the user's setting\n"})
    claude.turn("echo broken > a.py")
    assert claude.changed() == ["a.py"]

    claude.shell("echo a > a.py; rm src/b.py")
    assert claude.changed() == ["src/b.py"]


def test_files_outside_a_sparse_checkout_are_not_deleted_ones(project, claude):
    claude.turn("git sparse-checkout set docs")
    assert not (project.root / "src").exists()
    assert claude.changed() == []


@pytest.mark.parametrize(
    ("script", "moved"),
    [
        ("git mv src lib", {"lib/b.py"}),
        ("mv mine.py yours.py", {"yours.py"}),
        ("git stash pop -q; echo x >> a.py", {"a.py"}),
        ("mv mine.py yours.py; git add -A; git commit -qm Move", {"yours.py"}),
        ("git mv src lib; echo x >> lib/b.py", set()),
    ],
)
def test_text_that_is_older_than_the_turn(project, claude, script, moved):
    project.write({"a.py": "stashed\n"}).git("stash", "-q")
    project.write({"mine.py": "mine\n"})
    claude.turn(script)
    assert {path for path, change in claude.changes().items() if change.moved} == moved


def test_a_repository_whose_refs_are_in_a_table(new_project, monkeypatch):
    project = new_project(git=False)
    project.link("git", newest_git())
    project.git("init", "-b", "main", "--ref-format=reftable")
    project.commit().git("switch", "-qc", "topic/one")
    claude = Conversation(project, monkeypatch, "gate")
    assert history.branch(str(project.root)) == "topic/one"

    project.write({"theirs.py": "x\n"}).commit().git("switch", "-q", "main")
    claude.turn("git merge -q topic/one; echo x > new.py; git add -A; git commit -qm New")
    assert claude.changed() == ["new.py"]
