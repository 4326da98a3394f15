"""Conflicts, files added with `git add -N`, and conversations in worktrees. Git is real."""

import pytest

from recipes._runtime import Event
from recipes._runtime.git import status


def conflict(shop, *operation):
    """Start an operation that leaves conflicts in README.md and package.json."""
    shop.commit().git("switch", "-c", "side")
    shop.write({"README.md": "side\n", "package.json": "side\n"}).commit()
    shop.write({"src/util.py": "side\n"}).commit().git("switch", "main")
    shop.write({"README.md": "main\n", "package.json": "main\n", "src/util.py": "main\n"}).commit()
    shop.git(*operation, check=False)
    assert "<<<<<<<" in shop.read("README.md")
    return shop


@pytest.mark.parametrize(
    ("start", "abandon"),
    [
        ("merge side~1", "git merge --abort"),
        ("merge side~1", "cd src && git reset --merge"),
        ("merge side~1", "git reset --hard"),
        ("merge side~1", "git checkout --theirs README.md"),
        ("merge side~1", "git checkout --conflict=merge -- README.md"),
        ("rebase side", "git rebase --skip"),
        ("cherry-pick side~1", "git cherry-pick --abort"),
    ],
)
def test_a_conflict_is_work_once_someone_has_edited_it(shop, start, abandon):
    assert conflict(shop, *start.split()).bash(abandon).verdict == ""
    shop.git("checkout", "--theirs", "package.json")
    assert shop.bash(abandon).verdict == ""
    shop.write({"README.md": shop.read("README.md").replace("main\n", "both\n")})
    assert shop.bash(abandon).rule == "git-discard"
    shop.write({"README.md": "both\n"}).git("add", "README.md")
    assert shop.bash(abandon).rule == "git-discard"
    assert shop.bash("git rebase --continue; git checkout --ours package.json").verdict == ""


def test_aborting_a_rebase_drops_what_earlier_steps_resolved(shop):
    assert conflict(shop, "rebase", "main", "side").bash("git rebase --abort").verdict == ""
    shop.write({"README.md": "both\n", "package.json": "both\n"}).git("add", "-u")
    shop.git("rebase", "--continue", env={"GIT_EDITOR": "true"}, check=False)
    assert shop.bash("git rebase --abort").rule == "git-history"
    assert shop.bash("git rebase --skip").verdict == ""


@pytest.mark.parametrize(
    "command", ["git reset --hard", "git checkout .", "git restore draft.py", "rm draft.py"]
)
def test_a_file_added_with_intent_is_work(shop, command):
    shop.commit().write({"draft.py": "text\n"}).git("add", "-N", "draft.py")
    assert shop.bash(command).verdict == "ask"


@pytest.fixture
def tree(shop):
    """A linked worktree where Claude Code makes them. The conversation is started in it."""
    shop.write({".gitignore": ".claude/worktrees/\nbuild/\n"}).commit()
    shop.git("worktree", "add", ".claude/worktrees/cart")
    shop.started_in = shop.root / ".claude/worktrees/cart"
    return shop.started_in


def test_leaving_a_worktree_asks_if_it_discards_work(shop, tree):
    leave = {"action": "remove", "discard_changes": True}
    assert shop.judge("ExitWorktree", leave).verdict == ""
    shop.write({tree / "draft.py": "text\n"})
    answer = shop.judge("ExitWorktree", leave)
    assert (answer.verdict, answer.rule) == ("ask", "git-discard")
    assert "`ExitWorktree`" in answer.reason
    assert shop.judge("ExitWorktree", {"action": "keep"}).verdict == ""
    shop.git("add", "-A", cwd=tree)
    shop.git("commit", "-m", "Draft", cwd=tree)
    assert shop.judge("ExitWorktree", leave).rule == "git-history"


def test_a_conversation_in_a_worktree_is_told_when_it_changes_the_main_checkout(shop, tree):
    answer = shop.put(f"{shop.root}/src/app.py")
    assert (answer.verdict, answer.rule) == ("ask", "main-checkout")
    assert "own worktree" in answer.context
    assert shop.bash(f"cd {shop.root} && sed -i s/a/b/ src/app.py").rule == "main-checkout"
    assert shop.put(f"{tree}/src/app.py").verdict == ""
    assert shop.bash(f"cp {shop.root}/README.md copy.md; git -C {shop.root} log").verdict == ""
    shop.started_in = shop.root
    assert shop.put(f"{shop.root}/src/app.py").verdict == shop.put(f"{tree}/a.py").verdict == ""


def test_a_stash_belongs_to_the_worktree_that_made_it(shop, tree):
    shop.write({"src/app.py": "theirs\n"}).git("stash", "push", "-m", "On hold: half done")
    for line in ("git stash pop", "git stash apply", "git stash; make; git stash pop"):
        assert shop.bash(line).rule == "foreign-stash", line
    assert shop.bash("git stash list; git stash apply stash@{0}").verdict == ""
    shop.write({tree / "src/app.py": "mine\n"})
    assert shop.bash("git stash; make; git stash pop").verdict == ""
    shop.git("stash", cwd=tree)
    assert shop.bash("git stash pop").verdict == ""
    assert shop.bash("git stash pop 1").rule == "foreign-stash"


def test_the_guards_status_serves_the_journal_once(shop):
    statuses = status.Statuses(Event("", {}))
    found = statuses.of(str(shop.root))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(status, "_FRESH_SECONDS", 600)
        assert statuses.take(str(shop.root)) is found
        shop.write({"README.md": "edited\n"})
        assert "README.md" in statuses.take(str(shop.root)).modified
