import pytest

from recipes import checkpoint

ALL = ".env, a.py, notes/draft.md"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("git checkout -q . && git clean -fdxq", ALL),
        ("git stash -aq && git stash drop -q", ALL),
        ("git add -A && git reset -q --hard", "a.py, notes/draft.md"),
        ("git commit -qam Work && git reset -q --hard HEAD~", "a.py"),
        ("git rm -qf a.py && git commit -qm Gone", "a.py"),
        (": > notes/draft.md", "notes/draft.md"),
        ("rm -rf .git notes", "notes/draft.md"),
        ("git checkout -q a.py; echo x >> src/b.py; git commit -qam Other", "a.py"),
        ("echo more | tee -a a.py notes/draft.md .env", ""),
        ("git add -A && git commit -qm Work", ""),
        ("echo more >> a.py && git commit -qam Work", ""),
        ("git switch -qc t && git add -A && git commit -qm Work && git switch -q main", ""),
        ("git stash -aq", ""),
        ("git stash -q && git stash -uq", ""),
        ("echo more >> a.py && git stash -q", ""),
        ("mv notes docs && mv .env .env.old && git mv a.py c.py", ""),
        ("mv notes/draft.md final.md && echo four >> final.md", ""),
        ("git mv a.py c.py && echo more >> c.py && git commit -qam Moved", ""),
        ("rm src/b.py", ""),
        ("echo x > temporary.py && rm temporary.py", ""),
    ],
)
def test_what_the_user_is_told_of(claude, script, expected):
    told = claude.turn(script)
    assert told.partition("during this turn: ")[2].partition(". To")[0] == expected


def test_an_older_stash_of_the_same_file_saves_nothing(project, claude):
    project.git("stash", "-q")
    project.write({"a.py": "a newer edit\n"})
    assert "a.py" in claude.turn("git checkout -q .")


def test_the_command_is_told_once_and_can_be_pasted(project, claude):
    project.write({"-it's $HOME.md": "x\n"})
    told = claude.turn("rm ./-it* a.py")
    assert told.endswith("""  python3 .claude/hookgen undo --to 1 './-it'"'"'s $HOME.md' a.py""")
    assert claude.send("Stop") == ""


def test_with_many_files_the_command_undoes_the_turn(project, claude):
    project.write({f"notes/{number}.md": str(number) for number in range(30)})
    told = claude.turn("rm -r notes")
    assert "and 21 more. To undo the whole turn" in told and told.endswith("undo --to 1")


def test_where_the_repository_went_too_the_command_undoes_the_turn(claude):
    assert claude.turn("rm -rf .git src a.py").endswith(" undo --to 1")


def test_a_plugin_gives_its_own_path(project, claude):
    claude.prompt()
    claude.shell("rm a.py")
    event = claude.event("Stop")
    event.folder = str(project.home / "plugins" / "my hooks")
    told = checkpoint.run(event, event.config["checkpoint"]).message
    assert told.endswith(f"python3 '{event.folder}' undo --to 1 --project {project.root} a.py")


def test_the_notice_can_be_switched_off(claude):
    claude.options = {"report_vanished": False}
    assert claude.turn("rm a.py") == ""
