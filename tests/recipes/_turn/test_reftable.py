"""A repository whose refs and reflog are in a table, not in files."""

import pytest

from recipes import _turn
from recipes._runtime.git import history, merging
from tests.support.tools import newest_git


@pytest.fixture
def project(new_project):
    project = new_project(git=False)
    project.link("git", newest_git())
    project.git("init", "-b", "main", "--ref-format=reftable")
    return project


def test_the_branch_has_its_name(project, turns):
    tree = project.root.parent / "w"
    project.git("worktree", "add", "-qb", "topic/one", tree)
    assert (history.branch(str(project.root)), history.branch(str(tree))) == ("main", "topic/one")

    project.git("switch", "-q", "--detach")
    assert history.branch(str(project.root)) == ""


def test_a_merge_is_not_the_turns_work_and_a_commit_is(project, turns):
    project.git("switch", "-qc", "other")
    project.write({"theirs.py": "x\n"}).commit().git("switch", "-q", "main")
    turns.prompt()
    project.git("merge", "-q", "other")
    assert turns.changed() == []

    project.write({"new.py": "x\n"}).commit()
    assert turns.changed() == ["new.py"]


def test_text_from_a_stash_is_known(project, turns):
    project.write({"a.py": "mine\n"}).git("stash", "-q")
    turns.prompt()
    project.git("stash", "pop", "-q")
    file = str(project.root / "a.py")
    assert _turn.only_moved(turns.event("Stop"), [file]) == {file}


def test_a_cherry_pick_in_progress_is_seen(project, turns):
    project.git("switch", "-qc", "other")
    project.write({"a.py": "theirs\n", "theirs.py": "x\n"}).commit().git("switch", "-q", "main")
    project.write({"a.py": "ours\n"}).commit().git("cherry-pick", "other", check=False)
    files = [str(project.root / name) for name in ("a.py", "theirs.py")]
    assert merging.among([*files, str(project.root / "src/b.py")]) == set(files)
