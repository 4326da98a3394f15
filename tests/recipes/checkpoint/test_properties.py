"""Random trees, random damage, and the tree comes back."""

import contextlib
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.conversation import Conversation, tree
from tests.support.project import Project

# Few names, so that files, folders and links keep taking each other's place.
NAMES = st.sampled_from(["a", "A", "b c", "-é\n", "x.db", ".env"])
PATHS = st.lists(NAMES, min_size=1, max_size=3).map("/".join)
CONTENTS = st.sampled_from([b"", b"one\n", b"one\r\n", b"two\n", b"\0\xff"]) | st.binary(
    max_size=40
)
LINKS = st.sampled_from(["../a", "..", "../..", "nowhere"])


def files(modes):
    return st.lists(
        st.tuples(PATHS, st.tuples(CONTENTS, st.sampled_from(modes)) | LINKS), max_size=7
    )


# Of a committed file's mode, git keeps one bit.
GIT_MODES = [0o644, 0o755]
REMOVALS = st.lists(st.tuples(PATHS, st.none()), max_size=3)
SCRIPTS = st.sampled_from(
    [
        "git reset -q --hard",
        "git clean -ffdxq",
        "git add -Af && git commit -qm More",
        "git add -A",
        "git stash -aq && git stash drop -q",
        "git commit -q --amend -am Other; git reflog expire --expire=now --all; git gc --prune=now",
        "rm -rf .git",
        "rm -f .gitignore",
        "rm -rf ./*",
    ]
)


def put(root, entries):
    for name, content in entries:
        path = root
        for part in name.split("/"):
            path.mkdir(exist_ok=True)
            path = path / part
            if path.is_symlink() or path.is_file():
                path.unlink()
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(path)
        if isinstance(content, str):
            path.symlink_to(content)
        elif content:
            path.write_bytes(content[0])
            path.chmod(content[1])


@pytest.mark.slow
@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(
    committed=files(GIT_MODES),
    uncommitted=files(GIT_MODES),
    private=st.lists(st.tuples(PATHS.map("own/{}".format), st.tuples(CONTENTS, st.just(0o600)))),
    removed=REMOVALS,
    damage=st.lists(SCRIPTS | files(GIT_MODES) | REMOVALS, min_size=1, max_size=4),
    in_git=st.sampled_from([True, True, True, False]),
)
def test_any_damage_is_undone_and_so_is_the_undo(
    tmp_path_factory, committed, uncommitted, private, removed, damage, in_git
):
    project = Project(tmp_path_factory.mktemp("case"), None, git=in_git)
    put(project.root, committed)
    project.write({".gitignore": "*.db\n.env\n"})
    if in_git:
        project.commit()
    put(project.root, uncommitted + private + removed)
    before = tree(project.root)

    with pytest.MonkeyPatch.context() as monkeypatch:
        claude = Conversation(project, monkeypatch)
        claude.prompt()
        for step in damage:
            call = claude.announce("sh damage.sh")
            if isinstance(step, str):
                ceiling = {"GIT_CEILING_DIRECTORIES": str(project.home)}
                project.run("sh", "-c", step, env=ceiling, check=False)
            else:
                put(project.root, step)
            claude.end(call)
        claude.stop()
        after = tree(project.root)

        ran = claude.undo("--yes")
        assert (ran.status, tree(project.root)) == (0, before), ran.text
        claude.undo("--to", claude.store.numbers()[0], "--yes")
        assert tree(project.root) == after
