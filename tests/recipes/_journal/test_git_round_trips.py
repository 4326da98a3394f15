"""What git brings, or takes away and brings back, keeps its author across several calls."""

import pytest

from tests.support.conversation import Conversation, tree

LINES = "".join(f"{number}\n" for number in range(1, 10))
PULL = "git pull -q . upstream"


@pytest.fixture
def claude(project, monkeypatch):
    """The branch `upstream` changes the last line of long.py, and adds theirs.py."""
    project.write({"long.py": LINES, "a.py": "a\n"}).commit().git("switch", "-qc", "upstream")
    project.write({"long.py": LINES.replace("9", "theirs"), "theirs.py": "x\n"}).commit()
    project.git("switch", "-q", "main")
    project.git("config", "pull.rebase", "false")
    return Conversation(project, monkeypatch)


def unaccepted(claude):
    return {change.path: change for change in claude.journal().unaccepted()}


def run(claude, scripts):
    claude.prompt()
    for script in scripts:
        claude.shell(script, shown=script)


ROUND_TRIPS = [
    ["git stash -uq", "git stash pop -q"],
    ["git stash -uq", "git stash apply -q", "git stash drop -q"],
    ["git stash -uq", "git stash pop -q", "git stash -uq", "git stash pop -q"],
    ["git stash -uq", PULL, "git stash pop -q"],
    [f"git stash -uq && {PULL}", "git stash pop -q"],
    [f"git stash -uq && {PULL} && git stash pop -q"],
    [f"{PULL} --rebase --autostash"],
    ["git stash -uq", "git stash pop -q && git stash -uq", "git stash pop -q"],
    ["git stash -uq && git stash apply -q", "git stash drop -q"],
]


@pytest.mark.parametrize("scripts", ROUND_TRIPS)
def test_the_users_work_stays_theirs_through_a_stash(project, claude, scripts):
    project.write({"long.py": LINES.replace("1", "mine"), "notes.py": "mine\n"})
    run(claude, scripts)
    assert claude.changed() == [] and unaccepted(claude) == {}

    claude.write("notes.py", "mine\nclaude\n")
    assert claude.changes()["notes.py"].shared
    before = {**tree(project.root), "notes.py": (tree(project.root)["notes.py"][0], b"mine\n")}
    assert claude.undo("--yes").status == 0 and tree(project.root) == before


@pytest.mark.slow
@pytest.mark.parametrize("scripts", ROUND_TRIPS)
def test_the_agents_work_stays_its_own_through_a_stash(project, claude, scripts):
    run(claude, ["sed -i s/1/claude/ long.py; echo x > new.py", *scripts])
    assert sorted(unaccepted(claude)) == claude.changed() == ["long.py", "new.py"]
    assert claude.changes()["new.py"].may_rewrite

    pulled = "theirs" in project.read("long.py")
    claude.undo("--yes")
    assert project.read("long.py") == (LINES.replace("9", "theirs") if pulled else LINES)


def test_what_one_call_wrote_and_stashed_is_the_agents_when_it_comes_back(claude):
    run(claude, ["echo x > a.py; git stash -q", "git stash pop -q"])
    assert list(unaccepted(claude)) == ["a.py"] and not claude.heard


@pytest.mark.parametrize("verb", ["pop", "apply"])
def test_the_users_own_stash_is_not_the_agents(project, claude, verb):
    project.write({"a.py": "mine\n", "notes.py": "mine\n"}).git("stash", "-uq")
    run(claude, [f"git stash {verb} -q; echo x > new.py"])
    assert claude.changed() == ["new.py"]


def test_work_that_the_agent_stashed_or_discarded_after_a_pop_can_be_undone(project, claude):
    for last in ("git stash -q", "git checkout -q ."):
        project.write({"a.py": f"mine, before {last}\n"})
        run(claude, ["git stash -q", "git stash pop -q", last])
        claude.undo("--yes")
        assert project.read("a.py") == f"mine, before {last}\n"


@pytest.mark.parametrize("flag", ["--no-commit --no-ff", "--squash"])
@pytest.mark.parametrize("then", ["true", "git commit -qm Merge", "git reset -q --merge"])
def test_a_merge_that_waits_for_its_commit_is_not_the_agents(project, claude, flag, then):
    project.write({"long.py": LINES.replace("1", "main")}).commit()
    run(claude, [f"git merge -q {flag} upstream", then])
    assert claude.changed() == [] and unaccepted(claude) == {}


def test_of_a_pull_with_a_conflict_only_the_resolution_is_the_agents(project, claude):
    project.write({"long.py": LINES.replace("9", "main")}).commit()
    run(claude, [f"{PULL} || true"])
    claude.write("long.py", LINES.replace("9", "both"))
    claude.shell("git commit -qam Merge")
    assert claude.changed() == ["long.py"] and not claude.changes()["long.py"].may_rewrite

    claude.undo("--yes")
    assert project.read("theirs.py") == "x\n"


def test_a_squash_of_the_agents_own_branch_is_still_its_work(claude):
    work = "git worktree add -q ../w; cd ../w; echo x > new.py; git add .; git commit -qm New"
    run(claude, [work, "git merge -q --squash w"])
    assert list(unaccepted(claude)) == ["new.py"]


@pytest.mark.parametrize("flags", ["--rebase", "--no-edit"])
def test_the_agents_commit_stays_unaccepted_after_its_pull(project, claude, flags):
    run(claude, ["sed -i s/1/claude/ long.py", "git commit -qam Work", f"{PULL} {flags}"])
    left = claude.journal().without(unaccepted(claude)["long.py"])
    assert left == LINES.replace("9", "theirs").encode()

    claude.shell("git switch -q upstream")
    assert unaccepted(claude) == {}


def test_a_renamed_file_is_not_rewritten_in_this_turn_or_the_next(project, claude):
    project.write({"notes.py": "mine\n"})
    run(claude, ["mv notes.py new.py", "echo x >> new.py"])
    assert not claude.changes()["new.py"].may_rewrite
    run(claude, ["echo y >> new.py"])
    assert not claude.changes()["new.py"].may_rewrite


def test_a_popped_stash_stays_the_users_through_another_round_trip(project, claude):
    project.write({"a.py": "mine\n", "notes.py": "mine\n"}).git("stash", "-uq")
    run(claude, ["git stash pop -q"])
    run(claude, ["git stash -uq", "git stash pop -q"])
    assert claude.changed() == [] and unaccepted(claude) == {}


def test_discarding_a_popped_stash_can_be_undone(project, claude):
    project.write({"a.py": "mine\n"}).git("stash", "-q")
    run(claude, ["echo x > new.py", "git stash pop -q"])
    run(claude, ["git restore a.py"])
    claude.undo("--yes")
    assert (project.read("a.py"), project.read("new.py")) == ("mine\n", "x\n")


def test_an_edit_in_the_call_that_stashes_the_users_work_is_the_agents(project, claude):
    mine = LINES.replace("1", "mine")
    project.write({"long.py": mine})
    run(claude, ["sed -i s/5/claude/ long.py && git stash -q", "git stash pop -q"])
    assert unaccepted(claude)["long.py"].shared
    claude.undo("--yes")
    assert project.read("long.py") == mine


def test_a_change_that_only_equals_an_old_stash_is_the_agents(project, claude):
    project.run("sh", "-c", "rm a.py; git stash -q")
    run(claude, ["git rm -q a.py"])
    assert claude.changed() == ["a.py"]


@pytest.mark.parametrize("way", ["--rebase", "--no-edit"])
@pytest.mark.parametrize("end", ["abort", "continue"])
def test_an_autostash_that_waits_at_a_conflict_stays_the_users(project, claude, way, end):
    project.write({"long.py": LINES.replace("9", "main")}).commit().write({"a.py": "mine\n"})
    assert not claude.turn(f"{PULL} {way} --autostash || true")
    resolve = "sed -i '/^[<=>]/d' long.py; git add long.py; " if end == "continue" else ""
    verb = "rebase" if way == "--rebase" else "merge"
    run(claude, [f"{resolve}GIT_EDITOR=true git {verb} --{end}"])
    assert project.read("a.py") == "mine\n" and not claude.heard
    assert "a.py" not in [*claude.changed(), *unaccepted(claude)]


@pytest.mark.parametrize(
    "scripts",
    [
        ["git diff > ../patch && git apply -R ../patch", "git apply ../patch"],
        ["mv notes.py ..", "mv ../notes.py ."],
    ],
)
def test_the_users_work_stays_theirs_when_it_is_put_aside_and_back(project, claude, scripts):
    project.write({"a.py": "mine\n", "notes.py": "mine\n"})
    for script in scripts:
        run(claude, [script])
    assert claude.changed() == [] and unaccepted(claude) == {}


@pytest.mark.parametrize("script", ["git cherry-pick upstream", "git revert --no-edit HEAD"])
def test_a_copied_commit_is_the_agents_change_but_is_not_rewritten(project, claude, script):
    project.write({"a.py": "later\n"}).commit()
    run(claude, [f"{script}; echo x > new.py; git add new.py; git commit -qm New"])
    changes = claude.changes()
    assert len(changes) > 1 and all(change.certain for change in changes.values())
    assert [path for path, change in changes.items() if change.may_rewrite] == ["new.py"]


@pytest.mark.parametrize("then", [PULL, "git reset -q --hard upstream"])
def test_of_a_reset_and_a_pull_in_one_command_only_the_reset_is_the_agents(project, claude, then):
    project.write({"a.py": "mine\n"}).commit()
    run(claude, [f"git reset -q --hard HEAD~ && {then}"])
    assert claude.changed() == ["a.py"] and not claude.changes()["a.py"].may_rewrite

    claude.undo("--yes")
    assert (project.read("a.py"), project.read("theirs.py")) == ("mine\n", "x\n")


RENAME = "git switch -qc renamed; git mv a.py b.py; git commit -qm Move; git switch -q main"
STASH_AND_MERGE = ["git stash -q", "git merge -q renamed", "git stash pop -q"]


@pytest.mark.parametrize(
    "scripts", [STASH_AND_MERGE, ["; ".join(STASH_AND_MERGE)], ["git merge --autostash renamed"]]
)
def test_the_users_lines_in_a_file_that_a_merge_renames_are_not_rewritten(project, claude, scripts):
    project.run("sh", "-ec", f"{RENAME}; echo mine >> a.py")
    run(claude, scripts)
    assert project.read("b.py") == "a\nmine\n" and not claude.changes()["b.py"].certain


@pytest.mark.slow
@pytest.mark.xfail(strict=True, reason="the journal does not follow a file through a rename")
def test_the_users_lines_in_a_file_that_a_merge_renames_stay_theirs(project, claude):
    project.run("sh", "-ec", f"{RENAME}; echo mine >> a.py")
    run(claude, STASH_AND_MERGE)
    assert claude.changed() == []
