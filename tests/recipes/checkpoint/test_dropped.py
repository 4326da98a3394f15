"""Work that a script takes out of git is told, with a command that brings it back."""

import errno
import os

import pytest

pytestmark = pytest.mark.slow

BRANCH = "git switch -qc topic; echo its work >t; git add t; git commit -qm T; git switch -q -"
STAGED = "echo only staged words > src/b.py; git add src; echo something else > src/b.py"
GC = "git reflog expire --expire=now --all; git gc -q --prune=now"


@pytest.mark.parametrize(
    ("setup", "script", "what", "proof"),
    [
        ("git stash -q", "git stash clear", "dropped a stash", "git stash show -p"),
        (
            "git stash -q; echo other > a.py",
            f"git stash drop; {GC}",
            "a stash",
            "git stash show -p",
        ),
        (BRANCH, "git branch -D topic", "deleted the branch topic", "git show topic"),
        (BRANCH, f"git branch -D topic; {GC}", "deleted the branch topic", "git show topic"),
        ("git commit -qam Mine", "git reset --hard HEAD~", "dropped commits", "git log --all -p"),
        (STAGED, "git reset -q", "staged version of src/b.py", "cat src/b.py.staged"),
        (STAGED, f"git reset -q; {GC}", "staged version of src/b.py", "cat src/b.py.staged"),
    ],
)
def test_the_loss_is_told_and_the_command_restores_it(project, claude, setup, script, what, proof):
    project.run("sh", "-ec", setup)
    shown = project.run("sh", "-c", proof.replace("cat src/b.py.staged", "git show :src/b.py"))
    sentence, command = claude.turn(script).splitlines()
    assert what in sentence and what in claude.heard[0]

    project.run("sh", "-ec", command)
    work = [line for line in shown.stdout.splitlines() if line][-1]
    assert work in project.run("sh", "-c", proof).stdout


@pytest.mark.parametrize(
    ("setup", "script"),
    [
        ("git stash -q", "git stash pop"),
        ("git stash -q", "git stash pop; echo more >> a.py; git commit -qam Work"),
        ("git stash -q; git stash apply; echo more >> a.py", "git stash drop"),
        (BRANCH, "git merge -q topic; git branch -d topic"),
        (BRANCH, "git merge -q --squash topic; git commit -qm T; git branch -D topic"),
        (BRANCH, "git branch -m topic renamed"),
        (f"{BRANCH}; git update-ref refs/remotes/origin/topic topic", "git branch -D topic"),
        ("git commit -qam Mine", "echo more >> a.py; git commit -qa --amend -m Better"),
        ("git commit -qam Mine", "git reset --soft HEAD~"),
        ("git add -A", "git reset -q"),
        (STAGED, "git commit -qm Staged"),
        (STAGED, "git stash -q"),
    ],
)
def test_work_that_is_somewhere_else_is_not_told(project, claude, setup, script):
    project.run("sh", "-ec", setup)
    assert (claude.turn(script), claude.heard) == ("", [])


def test_a_repository_that_alone_is_deleted(project, claude):
    log = project.git("log")
    assert "vanished during this turn: a git repository." in claude.turn("rm -rf .git")
    project.run("sh", "-ec", claude.undo("--yes").text.splitlines()[-1])
    assert project.git("log") == log


def test_with_no_copy_left_no_command_is_offered(project, claude, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    monkeypatch.setattr(os, "link", refuse)
    project.run("sh", "-ec", BRANCH)
    told = claude.turn(f"git branch -D topic; {GC}")
    assert "deleted the branch topic" in told and told.endswith("No checkpoint has a copy.")
