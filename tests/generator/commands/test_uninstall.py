import shutil

import pytest

from tests.support.lifecycle import INSTALLED_BUNDLE, SMALL, after_compaction

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]


@pytest.mark.parametrize(
    "files",
    [
        {},
        {".claude/settings.json": "", ".claude/.gitignore": "mine"},
        {".claude/settings.json": '\ufeff{\r\n\t"hooks": {},\r\n\t"model": "🎉"\r\n}'},
    ],
)
def test_it_leaves_the_repository_as_it_was(project, files):
    before = project.write(files).snapshot()
    project.hookgen("init", "--yes", *SMALL)
    after_compaction(project)
    assert "--yes" in project.hookgen("uninstall", check=False).stderr
    project.hookgen("uninstall", "--yes")
    assert project.snapshot() == before
    assert (project.root / ".claude").exists() == bool(files)
    assert "nothing to remove" in project.hookgen("uninstall", "--yes").stdout


def test_a_personal_file_stays_hidden_from_git_in_the_files_own_line_ends(project):
    project.write({".claude/.gitignore": "mine\r\n"}).hookgen("init", "--yes", *SMALL)
    project.configure("hookgen.local.json").hookgen("uninstall", "--yes")
    assert project.snapshot()[".claude/.gitignore"] == (
        b"mine\r\n\r\n# hookgen\r\nhookgen.local.json\r\n"
        b"!/skills/hookgen/SKILL.md\r\n# end of hookgen\r\n"
    )


def test_with_a_damaged_record_it_deletes_nothing(project):
    before = project.install("reinject").write({".claude/hookgen/installed.json": "{"}).snapshot()
    assert "doctor --fix" in project.hookgen("uninstall", "--yes", check=False).stderr
    assert project.snapshot() == before


def test_it_never_deletes_what_the_user_wrote(project):
    project.hookgen("init", "--yes", *SMALL)
    mine = {
        ".claude/hookgen.json": b'{"disable": []}',
        ".claude/reminders.md": b"Cents.",
        ".claude/hookgen/notes.txt": b"Notes.",
        INSTALLED_BUNDLE: b"# edited",
    }
    settings = {**project.json(".claude/settings.json"), "model": "x"}
    project.write({**mine, ".claude/settings.json": settings}).hookgen("uninstall", "--yes")
    assert project.snapshot() == {**mine, ".claude/settings.json": b'{\n  "model": "x"\n}\n'}


def test_it_finishes_where_the_folder_was_deleted_by_hand(project):
    shutil.rmtree(project.install("reinject").root / ".claude" / "hookgen")
    project.hookgen("uninstall", "--yes")
    assert ".copier-answers.yml" not in project.snapshot()
    assert "hookgen" not in str(project.snapshot().get(".claude/settings.json"))
