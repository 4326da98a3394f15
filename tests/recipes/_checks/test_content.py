import pytest

from recipes._checks.content import Content
from recipes._runtime import Event


@pytest.fixture
def digest_after(project, monkeypatch):
    monkeypatch.setattr("os.environ", project.env)

    def digest(script):
        project.run("sh", "-ec", script)
        return Content(Event("Stop", project.payload("Stop"))).digest()

    return digest


@pytest.mark.parametrize(
    "start", ["echo 0 > a; git add a", "echo 0 > a; git add a; git commit -m0"]
)
def test_a_digest_follows_the_files_and_not_gits_bookkeeping(digest_after, start):
    first = digest_after(start)
    edits = ["echo 1 > a", "chmod +x a", "echo 1 > b", "mv b c", "rm a"]
    seen = [first]
    for edit in edits:
        seen.append(digest_after(edit))
        assert digest_after("git add -A") == seen[-1]
        assert digest_after("git commit -m Work") == seen[-1]

    assert len(set(seen)) == len(seen)
    assert digest_after("rm c; echo 0 > a") == first
    assert digest_after("git reset --hard HEAD~2") == seen[-3]
