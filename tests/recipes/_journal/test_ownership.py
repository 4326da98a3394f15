"""A change is a conversation's only if one of its own calls made it."""

import pytest

from recipes._runtime import Decision

LINES = "".join(f"line {number}\n" for number in range(30))
WAKE_UP = "<task-notification>\n<task-id>b1</task-id>"
RUNNING = [{"id": "b1", "type": "shell", "command": "serve"}]


def test_a_save_between_calls_is_nobodys(project, claude):
    claude.prompt()
    project.write({"notes.py": "a=1\n"})
    claude.write("a.py", "edited\n")
    project.write({"more.py": "a=1\n"})
    call = claude.announce("cat a.py")
    project.write({"during-a-read.py": "a=1\n"})
    claude.end(call)
    claude.shell("echo x > new.py")
    project.write({"last.py": "a=1\n"})
    claude.stop()

    assert claude.changed() == ["a.py", "new.py"]
    assert all(change.may_rewrite for change in claude.changes().values())


def test_two_conversations_each_have_their_own(project, claude, other):
    claude.prompt()
    other.prompt()
    long_call = claude.announce()
    other.write("theirs.py", "x\n")
    unfinished = other.begin("Write", {"file_path": str(project.root / "late.py"), "content": ""})
    project.write({"mine.py": "x\n", "late.py": "x\n"})
    claude.end(long_call)
    other.end(unfinished)
    other.shell("echo x > script.py")

    assert claude.changed() == ["mine.py"]
    assert other.changed() == ["late.py", "script.py", "theirs.py"]


def test_what_two_commands_at_once_changed_is_uncertain_for_both(claude, other):
    claude.prompt()
    other.prompt()
    long_call = claude.announce()
    other.shell("echo x > new.py")
    claude.end(long_call)
    assert not claude.changes()["new.py"].certain and not other.changes()["new.py"].may_rewrite


def test_each_part_of_a_file_stays_its_authors(project, claude, other):
    project.write({"a.py": LINES}).commit()
    claude.prompt()
    call = claude.announce()
    project.write({"a.py": LINES.replace("line 1\n", "first\n")})
    other.write("a.py", project.read("a.py").replace("line 10\n", "theirs\n"))
    project.write({"a.py": project.read("a.py").replace("line 20\n", "second\n")})
    claude.end(call)
    project.write({"a.py": project.read("a.py").replace("line 28\n", "saved\n")})

    change = claude.changes()["a.py"]
    assert change.shared and not change.may_rewrite
    left = LINES.replace("line 10\n", "theirs\n").replace("line 28\n", "saved\n")
    assert claude.journal().without(change) == left.encode()

    project.write({"a.py": project.read("a.py").replace("second", "second, changed")})
    assert claude.journal().without(claude.changes()["a.py"]) is None


def test_work_of_earlier_turns_does_not_make_a_file_shared(project, claude):
    claude.prompt()
    claude.write("a.py", "one\n")
    claude.turn("echo two >> a.py")
    claude.write("a.py", "three\n")
    assert claude.changes()["a.py"].may_rewrite

    project.write({"a.py": "the user's\n"})
    claude.prompt()
    claude.write("a.py", "four\n")
    change = claude.changes()["a.py"]
    assert change.shared and claude.journal().read(change.before) == b"the user's\n"


def test_after_esc_a_save_is_left_alone(project, claude):
    claude.prompt()
    claude.announce()
    project.write({"half.py": "x\n"})
    claude.send("Interrupt")
    project.write({"notes.py": "a=1\n"})
    assert not claude.changes()["half.py"].may_rewrite

    claude.prompt()
    assert claude.changed() == []
    assert [change.path for change in claude.journal().unaccepted()] == ["half.py"]


def test_a_call_with_no_end_lasts_until_the_next_event(project, claude):
    claude.prompt()
    claude.announce()
    project.write({"new.py": "x\n"})
    claude.announce("ls")
    project.write({"notes.py": "a=1\n"})
    claude.stop()
    assert claude.changed() == ["new.py"] and not claude.changes()["new.py"].certain


@pytest.mark.parametrize("with_ids", [True, False])
def test_calls_in_parallel_are_certain_once_they_end(project, claude, with_ids):
    fields = {} if with_ids else {"tool_use_id": ""}
    claude.prompt()
    first = claude.announce("make one", **fields)
    project.write({"one.py": "x\n"})
    second = claude.announce("make two", **fields)
    project.write({"two.py": "x\n"})
    claude.end(first)
    claude.send("PostToolUseFailure", **second)

    assert claude.changed() == ["one.py", "two.py"]
    assert all(change.may_rewrite for change in claude.changes().values())


def test_a_denied_call_changes_nothing(project, claude):
    claude.prompt()
    claude.announce(so_far=Decision("deny"))
    project.write({"notes.py": "a=1\n"})
    claude.stop()
    assert claude.changed() == []


def start_in_background(claude):
    claude.prompt()
    call = claude.begin("Bash", {"command": "serve", "run_in_background": True})
    claude.end(call, tool_response={"backgroundTaskId": "b1"})
    claude.stop(background_tasks=RUNNING)


def test_a_background_command_counts_when_it_reports_back(project, claude):
    start_in_background(claude)
    project.write({"built.py": "x\n"})
    assert claude.changed(background_tasks=RUNNING) == []

    claude.prompt(WAKE_UP)
    assert claude.changed() == ["built.py"] and not claude.changes()["built.py"].certain


def test_a_server_does_not_make_later_saves_the_agents(project, claude):
    start_in_background(claude)
    project.write({"notes.py": "a=1\n"})
    claude.prompt()
    claude.stop()
    assert (claude.changed(), claude.journal().unaccepted()) == ([], [])


def test_a_subagents_files_wait_for_it_and_are_its_own_at_its_stop(claude):
    running = {"background_tasks": [{"id": "a1", "type": "subagent"}]}
    claude.prompt()
    claude.write("main.py", "x\n")
    claude.write("half.py", "x\n", agent_id="a1")
    claude.stop(**running)
    waiting = [path for path, change in claude.changes(**running).items() if change.unfinished]
    assert waiting == ["half.py"]
    assert claude.changed(name="SubagentStop", agent_id="a1", **running) == ["half.py"]

    requested = claude.journal().turn.requested
    claude.prompt(WAKE_UP)
    assert claude.changed() == ["half.py", "main.py"]
    assert claude.journal().turn.requested == requested


def test_a_prompt_typed_while_the_agent_works_keeps_the_turn(claude):
    claude.prompt()
    claude.write("a.py", "edited\n")
    claude.prompt(prompt_id=claude.prompt_id)
    assert claude.changed() == ["a.py"]


def test_an_edit_whose_start_was_not_seen(project, claude):
    project.write({"a.py": "edited\n"})
    call = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "edited\n"}}
    for _installation in range(2):
        claude.end(call, tool_response={"originalFile": "a\n"})
    change = claude.changes()["a.py"]
    assert len(change.calls) == 1 and claude.journal().read(change.before) == b"a\n"


def test_a_recipe_that_needs_no_changes_gets_only_the_time(project, claude):
    claude.config = {"needs": {}}
    claude.turn("echo x > new.py")
    assert claude.journal().turn.began
    assert [path.name for path in project.state.iterdir()] == ["sessions"]


@pytest.mark.parametrize(
    ("user", "agent", "expected"),
    [
        ("true", "true", ["a.py", "new.py"]),
        ("git commit -qam Mine", "true", ["new.py"]),
        ("git commit -qam Mine; echo more >> a.py", "true", ["new.py"]),
        ("echo more >> a.py; git add -A; git commit -qm Mine", "true", []),
        ("git checkout -q a.py", "true", ["new.py"]),
        ("true", "git add -A; git commit -qm Its", ["a.py", "new.py"]),
        ("echo x > mine.py", "true", ["a.py", "new.py"]),
    ],
)
def test_changes_stay_the_agents_until_the_user_commits(project, claude, user, agent, expected):
    claude.turn("echo broken | tee a.py new.py")
    project.run("sh", "-c", user)
    claude.turn(agent)
    assert [change.path for change in claude.journal().unaccepted()] == expected


def test_only_the_steps_after_the_users_commit_are_unaccepted(project, claude):
    claude.turn("echo one > a.py")
    project.commit()
    claude.turn("echo two > a.py")
    (change,) = claude.journal().unaccepted()
    assert claude.journal().read(change.before) == b"one\n"


def test_the_agents_commit_of_a_file_that_the_user_also_edited_accepts_nothing(project, claude):
    project.write({"long.py": "a\nb\nc\nd\n"}).commit()
    claude.turn("echo broken >> long.py")
    project.write({"long.py": "# mine\n" + project.read("long.py")})
    claude.turn("git commit -qam Both")
    journal = claude.journal()
    (change,) = journal.unaccepted()
    assert journal.without(change) == b"# mine\na\nb\nc\nd\n"

    project.write({"long.py": "fixed\n"}).commit()
    assert claude.journal().unaccepted() == []


def test_an_edit_that_another_installation_recorded_first_is_still_found(project, claude):
    claude.prompt()
    call = claude.begin("Write", {"file_path": str(project.root / "a.py"), "content": "new\n"})
    project.write({"a.py": "new\n"})
    claude.end(call)
    changes = claude.journal("PostToolUse", **call).call_changes()
    assert [change.path for change in changes] == ["a.py"]


def test_the_agent_cannot_accept_its_own_changes(claude, other):
    claude.turn("echo broken > a.py")
    other.turn("echo broken > new.py")
    claude.announce("hookgen check")
    claude.journal(session_id="").accept()
    assert (len(claude.journal().unaccepted()), other.journal().unaccepted()) == (1, [])


def test_a_rewrite_is_copied_first_and_counts_as_the_agents(project, claude):
    claude.prompt()
    claude.write("a.py", "a=1\n")
    file, journal = str(project.root / "a.py"), claude.journal()
    assert not journal.rewrite(file, b"stale\n", b"x\n")
    assert journal.rewrite(file, b"a=1\n", b"a = 1\n")
    with journal.rewriting("fix"):
        project.write({"a.py": "a = 2\n"})

    (change,) = journal.turn.changes
    assert journal.read(change.after) == b"a = 2\n" and change.may_rewrite
    assert {b"a=1\n", b"a = 1\n"} <= {*project.snapshot(project.state).values()}


def test_an_excluded_file_is_neither_copied_nor_rewritten(project, claude):
    claude.options = {"exclude": ["*.raw"]}
    claude.prompt()
    claude.write("a.raw", "hunter2")
    assert not claude.journal().rewrite(str(project.root / "a.raw"), b"hunter2", b"x")
    assert claude.changed() == ["a.raw"] and not claude.changes()["a.raw"].may_rewrite
    assert b"hunter2" not in project.snapshot(project.state).values()


def test_an_edit_of_an_ignored_file_is_marked_so(claude):
    claude.prompt()
    for name in ("build/a.js", ".env", ":(top)odd.py"):
        claude.write(name, "x\n")
    assert (len(claude.changes()), claude.changed()) == (3, [":(top)odd.py"])


def test_a_command_that_another_conversation_still_runs_may_have_made_the_change(
    project, claude, other
):
    claude.prompt()
    claude.shell("echo x > early.py")
    other.prompt()
    other.announce()
    claude.shell("echo x > new.py")
    claude.write("a.py", "claude\n")
    own = [path for path, change in claude.changes().items() if change.may_rewrite]
    assert own == ["a.py", "early.py"]


def test_a_command_that_changes_to_another_worktree_is_recorded_there_too(project, claude):
    project.git("worktree", "add", "-q", "--detach", "../tree")
    script = "echo x > here.py && cd ../tree && echo x > there.py"
    claude.turn(script, shown=script)
    assert claude.changed() == ["here.py"]
    assert list(claude.journal().elsewhere().values()) == [["there.py"]]
