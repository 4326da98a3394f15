import shutil

import pytest

from recipes import _turn
from recipes._turn import listing


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("true", []),
        ("touch a.py mine.py", []),
        ("git stash -uq && git stash pop -q", []),
        ("git add -A", []),
        ("git add -A && git commit -qm Mine", []),
        ("git switch -qc topic", []),
        ("mkdir build node_modules && echo x | tee build/x node_modules/x .env", []),
        ("echo x >> src/b.py && git checkout -q src/b.py", []),
        ("mkdir .claude && echo {} > .claude/settings.local.json", []),
        ("git init -q new/clone && echo x > new/clone/c.py", []),
        ("mkdir -p n/e/build n/o && touch n/e/build/x n/e/.env n/o/.env n/e/c.py", ["n/e/c.py"]),
        ("mkdir -p n/w && echo '*.o' > n/.gitignore && touch n/w/a.o", ["n/.gitignore"]),
        ("mkdir -p n/env/lib && echo '*' > n/env/.gitignore && touch n/env/lib/a n/b", ["n/b"]),
        ("echo x >> a.py", ["a.py"]),
        ("git checkout -q a.py", ["a.py"]),
        ("chmod +x a.py", ["a.py"]),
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
def test_what_counts_in_a_dirty_tree(project, turns, script, expected):
    project.write({"a.py": "the user's edit\n", "mine.py": "mine\n"})
    turns.prompt()
    project.run("sh", "-c", script)

    assert turns.changed() == expected
    assert turns.changed(_turn.already_changed) == ["a.py", "mine.py"]


@pytest.mark.parametrize("move", ["switch -q other", "merge -q other", "pull -q --no-ff . other"])
def test_other_peoples_commits_are_not_the_turns_work(project, turns, move):
    project.git("switch", "-qc", "other")
    project.write({"theirs.py": "x\n"}).commit().git("switch", "-q", "main")
    turns.prompt()
    project.git(*move.split())
    assert turns.changed() == []

    project.write({"new.py": "x\n"}).commit()
    assert turns.changed() == ["new.py"]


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
def test_work_merged_from_another_worktree(project, turns, commit, merge, expected):
    turns.prompt()
    work = f"(cd ../w && echo x > new.py && git add . && {commit} -qm New)"
    tidy_up = "git worktree remove ../w && git branch -d w"
    project.run("sh", "-c", f"git worktree add ../w && {work} && git {merge} && {tidy_up}")
    assert turns.changed() == expected


def test_undoing_a_commit_changes_no_file(project, turns):
    project.write({"a.py": "later\n"}).commit()
    turns.prompt()
    project.git("reset", "--soft", "HEAD~")
    assert turns.changed() == []


def test_commits_count_without_a_reflog(project, turns):
    project.git("config", "core.logAllRefUpdates", "false")
    shutil.rmtree(project.root / ".git" / "logs")
    turns.prompt()
    project.write({"new.py": "x\n"}).commit()
    assert turns.changed() == ["new.py"]


@pytest.mark.parametrize("git", [True, False])
def test_before_the_first_commit_and_outside_git(new_project, turns_in, git):
    project = new_project(git=git).write({"old.py": "x\n", "src/a.py": "x\n", "gone.py": "x\n"})
    turns = turns_in(project)
    turns.prompt()
    assert turns.changed() == []

    project.write({"src/a.py": "y\n", "src/new.py": "x\n"}).run("rm", "gone.py")
    assert turns.changed() == ["gone.py", "src/a.py", "src/new.py"]

    project.git("init")
    project.commit()
    assert turns.changed() == ["gone.py", "src/a.py", "src/new.py"]


def test_a_walk_that_is_cut_short_invents_no_change(new_project, turns_in, monkeypatch):
    monkeypatch.setattr(listing, "MAX_WALKED", 6)
    project = new_project(git=False).write({"a": "", "b": "", **{f"d/{n}": "" for n in range(9)}})
    turns = turns_in(project)
    turns.prompt()
    project.run("rm", "a", "b")
    assert turns.changed() == ["a", "b"]


def test_a_project_that_the_repository_around_it_ignores(project, turns, monkeypatch):
    project.write({"build/app/.claude/hookgen.json": "{}", "build/app/a.py": "1"})
    folder = str(project.root / "build" / "app")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", folder)
    turns.prompt(cwd=folder)
    project.write({"build/app/b.py": "2"})
    assert turns.changed(cwd=folder) == ["b.py"]


def test_a_worktree_entered_during_the_turn(project, turns):
    tree = project.root / ".claude" / "worktrees" / "w"
    project.git("worktree", "add", "-q", tree)
    (tree / "old.py").write_text("x\n")
    turns.prompt()
    assert turns.changed(cwd=str(tree)) == []

    project.run("sh", "-c", "echo x > c.py; git add c.py; git commit -qm C; rm a.py", cwd=tree)
    assert {"a.py", "c.py"} <= set(turns.changed(cwd=str(tree)))
    assert turns.changed(_turn.already_changed, cwd=str(tree)) == ["old.py"]
    assert turns.changed() == []


@pytest.mark.parametrize("dirty", [True, False])
def test_files_inside_a_submodule(project, new_project, turns, dirty):
    library = new_project("library")
    library.write({"x.py": "x\n", "y.py": "y\n"}).git("add", "-A")
    library.git("commit", "-qm", "Start")
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib")
    project.commit().write({"lib/y.py": "mine\n"} if dirty else {})
    turns.prompt()
    assert turns.changed() == []

    project.write({"lib/x.py": "new\n"})
    assert turns.changed() == ["lib/x.py"]

    project.git("commit", "-qam", "Inner", cwd="lib")
    project.commit()
    assert turns.changed() == ["lib/x.py"]


def test_the_repository_is_never_written(project, turns):
    turns.prompt()
    project.write({"new/c.py": "x\n"}).commit().run("touch", "-d", "2001-01-01", "a.py")
    before = project.snapshot(project.root / ".git")
    assert turns.changed() == ["new/c.py"]
    assert project.snapshot(project.root / ".git") == before


def test_protected_files_are_watched_though_git_ignores_them(project, turns):
    project.write({".gitignore": ".env\nbuild/\nvault/\nconf/\n*.log\n"}).commit()
    project.write({".env": "A=1\n", "vault/a": "1", "conf/prod.yml": "1", "conf/dev.yml": "1"})
    turns.config["guard"] = {"protect": ["vault/", "conf/prod.yml"]}
    turns.prompt()
    project.run("sh", "-c", "rm .env; echo 2 | tee vault/b conf/prod.yml conf/dev.yml x.log")

    changes = _turn.changes(turns.event("Stop"))
    assert (changes.files, changes.ignored) == (set(), {".env", "vault/b", "conf/prod.yml"})


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_git_is_told_to_overlook(project, turns, flag):
    project.git("update-index", flag, "a.py", "src/b.py")
    project.write({"src/b.py": "the user's setting\n"})
    turns.prompt()
    assert turns.changed() == []

    project.write({"a.py": "broken\n"})
    assert turns.changed() == ["a.py"]
    assert turns.changed(_turn.already_changed) == ["src/b.py"]

    project.write({"a.py": "a\n"}).run("rm", "src/b.py")
    assert turns.changed() == ["src/b.py"]


def test_files_outside_a_sparse_checkout_are_not_deleted_ones(project, turns):
    turns.prompt()
    project.git("sparse-checkout", "set", "docs")
    assert not (project.root / "src").exists()
    assert turns.changed() == []


def test_what_a_check_left_behind_is_not_the_turns_work(project, turns):
    turns.prompt()
    project.write({"a.py": "edited\n", "report.xml": "1"})
    _turn.set_aside(str(project.root), ["report.xml"])
    assert turns.changed() == ["a.py"]

    project.write({"report.xml": "2"})
    assert turns.changed() == ["a.py", "report.xml"]
