"""What the guard concludes from `git status` is what `git ls-files` would have told it."""

import os

import pytest

from recipes._runtime import git
from recipes._runtime.git import status
from recipes.guard.policy.files import Checkout


@pytest.fixture
def tangled(shop):
    shop.write({"build/kept.c": "a", "lib/staged.py": "a", "lib/freed.py": "a", "lib/b.py": "a"})
    shop.git("add", "-f", "build/kept.c", "lib")
    shop.git("clone", "-q", shop.root, "../library")
    shop.git(
        "-c", "protocol.file.allow=always", "submodule", "add", shop.root / "../library", "lib/sub"
    )
    shop.git("commit", "-m", "More")
    shop.write({"lib/staged.py": "b", "lib/new.py": "a", "lib/later.py": "a", "lib/.env": "a"})
    shop.git("add", "lib/staged.py", "lib/new.py")
    shop.git("add", "-N", "lib/later.py")
    shop.git("rm", "--cached", "lib/freed.py")
    shop.write({"new/deep/草稿 a.md": "a", "new/build/a.o": "a", "new/clone/src/a.c": "a"})
    shop.git("init", cwd="new/clone")
    (shop.root / "new/link").symlink_to("../src")
    (shop.root / "empty").mkdir()
    return shop


def test_each_path_has_the_files_that_git_lists(tangled):
    top = str(tangled.root)
    checkout = Checkout(top, status.read(top))
    listing = ("ls-files", "-z", "-t", "--cached", "--modified", "--others", "--exclude-standard")
    names = {"C": "changed", "?": "untracked", "H": "tracked"}
    paths = [path for path in tangled.root.rglob("*") if ".git" not in path.parts]
    for path in [tangled.root, tangled.root / ".git/config", *paths]:
        listed = tangled.git(*listing, "--", path).split("\0")
        expected = {entry[2:].rstrip("/"): names[entry[0]] for entry in listed if entry}
        found = {os.path.relpath(file, top): state for file, state in checkout.files(str(path))}
        assert found == expected, path


def test_a_delete_starts_git_once(shop, monkeypatch):
    started, run = [], git.run

    def counted(folder, *arguments, **options):
        started.append(arguments[0])
        return run(folder, *arguments, **options)

    monkeypatch.setattr(git, "run", counted)
    answer = shop.bash("rm -rf tests src; cp README.md notes.txt", protect_existing=["*.lock"])
    assert (answer.verdict, started) == ("ask", ["status"])


def test_a_folder_that_holds_only_a_pipe_is_not_tracked(shop):
    (shop.root / "run").mkdir()
    os.mkfifo(shop.root / "run/pipe")
    assert shop.bash("rm -r run").verdict == ""
