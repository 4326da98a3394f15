"""What git brings in, or leaves in conflict, is not Claude's to format."""

import pytest

from tests.support import calls
from tests.support.formatting import MESSY, TIDY, edit, provide
from tests.support.tools import newest_git

THEIRS = "# Notes\n\n* theirs\n"


@pytest.fixture(params=["files", pytest.param("reftable", marks=pytest.mark.slow)])
def diverged(request, new_project):
    """`other` changes notes.md against `main`, and adds a messy file."""
    project = new_project(git=False)
    if request.param == "reftable":
        project.link("git", newest_git())
    project.git("init", "-b", "main", *["--ref-format=reftable"] * (request.param == "reftable"))
    provide(project.install("format"), "ruff", "prettier", "node")
    project.configure(format={"skip_unformatted": False}).write(
        {"ruff.toml": "[format]\n", ".prettierrc": "{}", "notes.md": "# Notes\n"}
    ).commit()
    project.git("switch", "-c", "other")
    project.write({"notes.md": THEIRS, "theirs.py": MESSY}).commit()
    project.git("switch", "main")
    project.write({"notes.md": "# Notes\n\n* ours\n"}).commit().fire("UserPromptSubmit")
    return project


@pytest.mark.slow
@pytest.mark.parametrize("operation", ["merge other", "cherry-pick other", "rebase main other"])
def test_an_unfinished_operation_is_left_as_git_made_it(diverged, operation):
    with calls.shell(diverged):
        diverged.git(*operation.split(), check=False)
    conflict = diverged.read("notes.md")
    assert "\n=======\n" in conflict
    calls.script(diverged, {"new.py": MESSY})

    assert diverged.fire("Stop").silent
    assert [diverged.read(name) for name in ("notes.md", "theirs.py")] == [conflict, MESSY]
    assert diverged.read("new.py") == TIDY

    for name, text in {"notes.md": THEIRS, "theirs.py": MESSY * 2}.items():
        assert edit(diverged, name, text).silent
        assert diverged.read(name) == text


def test_a_finished_merge_is_not_formatted(diverged):
    with calls.shell(diverged):
        diverged.git("merge", "-X", "theirs", "other")
    assert diverged.fire("Stop").silent
    assert [diverged.read(name) for name in ("notes.md", "theirs.py")] == [THEIRS, MESSY]


@pytest.mark.slow
@pytest.mark.parametrize(
    "text", ["<<<<<<< a\nb\n=======\nc\n", "b\r\n=======\r\nc\r\n>>>>>>> d\r\n"]
)
def test_conflict_markers_are_enough_without_git(bare, text):
    provide(bare, "prettier", "node").write({".prettierrc": "{}"})
    assert edit(bare, "a.md", text).silent
    assert (bare.root / "a.md").read_bytes() == text.encode()
