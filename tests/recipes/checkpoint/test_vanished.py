import pytest

from recipes import checkpoint
from recipes._journal import survey
from recipes._runtime import Decision
from tests.support.conversation import tree

ALL = ".env, a.py, notes/draft.md"


def named(told):
    return told.partition("during this turn: ")[2].partition(". To")[0]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("git checkout -q . && git clean -fdxq", ALL),
        ("git stash -aq && git stash drop -q", ALL),
        ("git add -A && git reset -q --hard", "a.py, notes/draft.md"),
        ("git commit -qam Work && git reset -q --hard HEAD~", "a.py"),
        ("git rm -qf a.py && git commit -qm Gone", "a.py"),
        (": > notes/draft.md", "notes/draft.md"),
        ("rm -rf .git notes", "a git repository, and notes/draft.md"),
        ("git checkout -q a.py && echo something else >> a.py", "a.py"),
        ("git clean -fdq && mkdir notes && echo new > notes/draft.md", "notes/draft.md"),
        ("sed -i 's/edit/change/' a.py", ""),
        ("tr '\\n' ' ' < notes/draft.md > x && mv x notes/draft.md", ""),
        ("echo A=2 > .env", ""),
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
    assert named(claude.turn(script)) == expected


def test_an_older_stash_of_the_same_file_saves_nothing(project, claude):
    project.git("stash", "-q")
    project.write({"a.py": "a newer edit\n"})
    assert "a.py" in claude.turn("git checkout -q .")


def test_the_command_is_told_once_and_can_be_pasted(project, claude):
    project.write({"-it's $HOME.md": "x\n"})
    told = claude.turn("rm ./-it* a.py")
    assert told.endswith("""  python3 .claude/hookgen undo --to 1 './-it'"'"'s $HOME.md' a.py""")
    assert claude.stop() == ""


@pytest.mark.parametrize(
    "names", [[f"{number}.md" for number in range(30)], ["Screenshot at 9.41.00\u202fAM.png"]]
)
def test_the_command_restores_the_lost_files_and_no_others(project, claude, names):
    project.write({f"notes/{name}": name for name in names})
    before = tree(project.root)
    command = claude.turn("rm -r notes; echo kept > new.py").splitlines()[-1]
    assert command == "  python3 .claude/hookgen undo --to 1 --vanished"

    assert claude.undo(*command.split()[3:], "--yes").status == 0
    assert tree(project.root).keys() == {*before, "new.py"}


def test_the_command_names_the_state_folder(project, claude, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(project.home / "my state"))
    project.install("checkpoint")
    project.run("sh", "-c", claude.turn("rm a.py").splitlines()[-1] + " --yes")
    assert "the user's edit" in project.read("a.py")


def test_where_the_repository_went_too_the_command_undoes_the_turn(claude):
    assert claude.turn("rm -rf .git src a.py").endswith(" undo --to 1")


def test_the_agent_hears_before_its_next_step(claude):
    claude.prompt()
    claude.shell("rm a.py")
    (heard,) = claude.heard
    assert "vanished during this turn: a.py" in heard and "undo --to 1 a.py" in heard
    assert "Do not retype" in heard
    assert "a.py" in claude.stop() and claude.prompt() == "" and len(claude.heard) == 1


def test_work_made_in_the_same_turn(claude):
    claude.prompt()
    claude.write("feature.py", "def feature(): ...\n")
    claude.shell("echo 'x = 1' > by_shell.py")
    claude.shell("git clean -fq")
    assert "during this turn: by_shell.py, feature.py." in claude.stop()


def test_a_file_that_is_wiped_and_then_edited(claude):
    claude.prompt()
    claude.shell("git checkout -q .")
    claude.write("a.py", "a\nthe agent's edit\n")
    assert "during this turn: a.py." in claude.stop()


@pytest.mark.parametrize("has_event", [True, False])
def test_after_an_interrupted_turn_both_hear_at_the_next_prompt(project, claude, has_event):
    claude.prompt()
    claude.announce()
    project.run("rm", "a.py")
    if has_event:
        claude.send("Interrupt")
    assert "during this turn: a.py." in claude.prompt() and "a.py" in claude.heard[0]


def test_a_file_that_came_back_is_not_told_to_the_user(claude):
    claude.prompt()
    claude.shell("mv a.py ../aside")
    claude.shell("mv ../aside a.py")
    assert claude.stop() == ""


@pytest.mark.parametrize(("rule", "is_told"), [("git-discard", False), ("deploy", True)])
def test_a_discard_that_the_user_said_yes_to(claude, rule, is_told):
    told = claude.turn("git checkout -q .", so_far=Decision("ask", rule=rule))
    assert bool(told) == bool(claude.heard) == is_told


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rm scratch/try.py", ""),
        ("rm -rf ./scratch/", ""),
        ("rm scratch/*.py", ""),
        ("echo " + "checked " * 40 + "&& rm scratch/try.py", ""),
        ("rm scratch/try.py notes/draft.md", "notes/draft.md"),
        ("git clean -fdq", "notes/draft.md, scratch/try.py"),
    ],
)
def test_the_agent_may_plainly_remove_its_own_scratch_file(claude, command, expected):
    claude.prompt()
    claude.write("scratch/try.py", "print(1)\n")
    assert named(claude.turn(command, shown=command)) == expected


def test_what_was_too_large_to_copy_is_named_when_it_is_lost(project, claude, monkeypatch):
    monkeypatch.setattr(survey, "MAX_IN_IGNORED_FOLDER", 5)
    monkeypatch.setattr(survey, "MAX_AT_ITS_TOP", 0)
    claude.options = {"max_ignored_mb": 0.001}
    project.write({"dev.db": "x" * 2000, "build/a.js": "1", "run.log": "1"})
    project.write({f"data/{number}": "x" for number in range(9)})
    assert claude.turn("mv dev.db old.db; mv data build/x; mv build/x data").count("\n") == 0

    assert claude.turn("git clean -fdXq -e '!.env'").endswith("has a copy: data/, old.db.")
    ran = claude.undo("--yes")
    assert ran.status == 1 and "old.db is left" in ran.text and "data/ is left" in ran.text
    assert "Never copied, so not restored: build/, run.log." in ran.text


def test_what_a_clean_filter_hides_from_git(project, claude):
    project.git("config", "filter.strip.clean", "grep -v ^output")
    project.write({".gitattributes": "*.ipynb filter=strip\n"})
    project.write({"n.ipynb": "code\noutput of a long run\n"}).commit()
    assert named(claude.turn("rm n.ipynb; git checkout -q n.ipynb")) == "n.ipynb"
    claude.undo("--yes")
    assert "output" in project.read("n.ipynb")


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


def test_ignored_files_do_not_hide_the_source(project, claude):
    project.write({f"data/{number}.mo": str(number) for number in range(12)})
    assert named(claude.turn("git clean -fdxq")).startswith(".env, notes/draft.md, data/0.mo")
