"""What git has no copy of: worktrees, ignored data, and files that a copy replaces."""

import pytest


@pytest.fixture
def trees(shop):
    """Two worktrees in an ignored folder. Only `busy` holds work, and that is untracked."""
    shop.write({".gitignore": ".trees/\nbuild/\n"}).commit()
    for name in ("busy", "done"):
        shop.git("worktree", "add", f".trees/{name}")
    return shop.write({".trees/busy/draft.md": "text", ".trees/done/__pycache__/a.pyc": "x"})


def test_a_worktree_with_work_is_kept(trees):
    lines = {
        "git worktree remove --force .trees/busy": "git-discard",
        "git worktree remove -f busy": "git-discard",
        'for d in .trees/*; do git worktree remove -f "$d"; done': "git-discard",
        "git worktree list | awk '{print $1}' | xargs -n1 git worktree remove -f": "git-discard",
        "git worktree list | tail -n +2 | awk '{print $1}' | xargs rm -rf": "git-discard",
        'for w in $(git -C . worktree list | sed 1d); do rm -r "$w"; done': "git-discard",
        "rm -rf .trees": "delete-uncommitted",
        "rm -rf .trees/busy": "delete-uncommitted",
        'for d in .trees/*/; do rm -rf "$d"; done': "delete-uncommitted",
        "find .trees -mindepth 1 -maxdepth 1 -exec rm -rf {} +": "delete-uncommitted",
        "find .trees -delete": "delete-uncommitted",
        "git clean -ffdX .trees": "git-clean",
    }
    assert {line: trees.bash(line).rule for line in lines} == lines
    (trees.root / ".trees/busy/draft.md").unlink()
    assert [line for line in lines if trees.bash(line).verdict] == []


def test_a_finished_worktree_may_go_and_files_in_one_are_its_own(trees):
    assert trees.bash("git worktree remove -f .trees/done; rm -rf .trees/done").verdict == ""
    assert trees.bash("git clean -fdX .trees; find . -name '*.pyc' -delete").verdict == ""
    trees.write({".trees/done/src/util.py": "edited"})
    assert trees.bash("rm .trees/done/src/util.py").rule == "delete-uncommitted"


def test_ignored_data_is_not_disposable(shop):
    stored = ["dev.sqlite3", "public/uploads/a.png", "var/pg/PG_VERSION", "data/orders.csv"]
    scrap = ["test.db", "build/data/a.json", "site/index.html", "storage/logs/a.txt"]
    shop.write({".gitignore": "\n".join(name.partition("/")[0] for name in stored + scrap)})
    shop.write({**dict.fromkeys(stored + scrap, "text"), "empty.db": ""})
    for line in ("rm dev.sqlite3", "rm -r public", "rm -r var", "rm data/*", "find data -delete"):
        assert (shop.bash(line).verdict, shop.bash(line).rule) == ("ask", "delete-data"), line
    assert "stored data in dev.sqlite3" in shop.bash(": > dev.sqlite3").reason
    assert shop.bash("truncate -s0 dev.sqlite3").rule == "delete-data"
    assert shop.bash("git clean -fdX data").rule == "git-clean"
    assert shop.bash("cp README.md dev.sqlite3").rule == "overwrite"
    assert (
        shop.bash(": > test.db; rm -r empty.db build site storage; git clean -fdX site").verdict
        == ""
    )
    assert shop.bash("find data -name '*.png' -delete; cp README.md site/index.html").verdict == ""
    assert shop.bash("rm -r site", level="strict").rule == "delete-file"
    assert shop.bash("rm -r build", level="strict").verdict == ""


def test_a_committed_database_is_a_file_like_any_other(shop):
    assert shop.write({"seed.db": "text"}).commit().bash("rm seed.db").verdict == ""


@pytest.mark.parametrize("line", ["cp -r new/. src", "cp new/* src/", "rsync -a new/ src/"])
def test_a_copied_folder_replaces_only_the_files_that_it_has(shop, line):
    assert shop.write({"new/util.py": "other"}).bash(line).verdict == ""
    assert shop.write({"new/app.py": "new\n"}).bash(line).verdict == ""
    assert shop.write({"new/app.py": "other"}).bash(line).rule == "overwrite"
    assert shop.commit().bash(line).verdict == ""


def test_an_installed_program_may_be_replaced(shop):
    shop.write({shop.home / ".local/bin/shop": "built"})
    assert shop.bash("cp build/app.o ~/.local/bin/shop").verdict == ""


def test_a_repository_that_git_refuses_is_asked_about(shop):
    shop.commit().env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    lines = ["rm src/app.py", "rm -r src", "git reset --hard HEAD~1", "cp README.md src/app.py"]
    assert [line for line in lines if shop.bash(line).verdict != "ask"] == []
    assert shop.bash("rm src/app.py").rule == "git-refused"
    assert shop.bash("rm -r node_modules; git status").verdict == ""


def test_a_database_in_a_temporary_folder_may_be_emptied(shared_shop):
    assert shared_shop.bash("cd /tmp && sqlite3 a.db 'drop table a'").verdict == ""


def test_a_repository_of_dotfiles_does_not_make_the_home_folder_disposable(shop):
    shop.git("init", "-q", shop.home)
    shop.write({shop.home / ".gitignore": "*\n"})
    assert shop.bash("cp README.md ~/Documents/report.txt").rule == "overwrite"


def test_outside_the_project_only_emptying_a_database_is_asked_about(shop):
    shop.write({shop.home / "Documents/ledger.db": "rows"})
    assert shop.bash(": > ~/Documents/ledger.db").rule == "delete-data"
    assert shop.bash(": > ~/Documents/report.txt").verdict == ""


def test_a_refusal_quotes_the_first_command_that_meets_its_rule(shared_shop):
    assert "`npm publish`" in shared_shop.bash("npm publish; cargo publish").reason
