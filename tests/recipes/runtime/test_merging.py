import pytest

from recipes._runtime.git import merging
from tests.support.conversation import enter

NAMES = ["a.py", "src/b.py", "theirs.py", "later.py"]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("true", []),
        ("git merge other", ["a.py", "later.py", "theirs.py"]),
        ("git merge other; echo x > a.py; git add a.py", ["a.py", "later.py", "theirs.py"]),
        ("git merge other; git commit -qam Merged", []),
        ("git merge --squash other", ["a.py", "later.py", "theirs.py"]),
        ("git cherry-pick other", ["a.py", "later.py"]),
        ("git cherry-pick other~ other", ["a.py", "later.py", "theirs.py"]),
        ("git rebase other", ["a.py", "later.py", "theirs.py"]),
        ("git rebase other; git rebase --abort", []),
        ("echo s > a.py; git stash; echo t > a.py; git commit -am T; git stash pop", ["a.py"]),
        ("echo '<<<<<<< an example' > a.py", []),
    ],
)
def test_what_an_unfinished_operation_holds(project, monkeypatch, script, expected):
    enter(project.write({"a.py": "a\n", "src/b.py": "b\n"}).commit(), monkeypatch)
    project.git("switch", "-qc", "other")
    project.write({"theirs.py": "x\n"}).commit()
    project.write({"a.py": "theirs\n", "later.py": "x\n"}).commit().git("switch", "-q", "main")
    project.write({"a.py": "ours\n"}).commit()
    project.run("sh", "-c", script, check=False)
    project.write({"src/b.py": "Claude's own edit\n"})

    found = merging.among([str(project.root / name) for name in NAMES])
    assert sorted(found) == [str(project.root / name) for name in expected]
