"""What the user saves between a call's start and its end, as at a permission prompt."""

import time

import pytest

from recipes._journal import tracker

LINES = "".join(f"line {number}\n" for number in range(30))


def save_then_approve(project, claude, monkeypatch, saved, script):
    """Save files while a command waits for permission, and then run it."""
    monkeypatch.setattr(tracker, "_HOOK_START_SECONDS", 0)
    claude.prompt()
    call = claude.announce()
    project.write(saved)
    time.sleep(0.3)
    approved = time.time()
    time.sleep(0.1)
    project.run("sh", "-c", script)
    claude.end(call, duration_ms=(time.time() - approved + 0.1) * 1000)


def test_a_save_while_the_permission_prompt_waits_is_not_the_calls(project, claude, monkeypatch):
    save_then_approve(
        project, claude, monkeypatch, {"notes.py": "a=1\n"}, "echo x > new.py; mv src lib"
    )
    assert claude.changed() == ["lib/b.py", "new.py", "src/b.py"]


@pytest.mark.parametrize("replaced_by", ["hookgen", "an edit"])
def test_a_save_during_a_command_gets_a_checkpoint_before_it_is_replaced(
    project, claude, replaced_by
):
    claude.prompt()
    call = claude.announce()
    project.write({"a.py": "saved\n"})
    claude.end(call)
    if replaced_by == "hookgen":
        assert claude.journal().rewrite(str(project.root / "a.py"), b"saved\n", b"a\n")
    else:
        claude.write("a.py", "a\n")
    claude.undo("--to", claude.listed()[0]["id"], "--yes")
    assert project.read("a.py") == "saved\n"


EDITS = [
    ("Write", {"content": "a\nclaude = 1\n"}),
    ("Edit", {"old_string": "a", "new_string": "a\nclaude = 1"}),
]


@pytest.mark.parametrize(("tool", "given"), EDITS)
@pytest.mark.parametrize("saved", ["saved\n", "a\nsaved\n"])
def test_a_save_after_a_refused_edit_is_not_the_agents(project, claude, tool, given, saved):
    claude.prompt()
    claude.begin(tool, {"file_path": str(project.root / "a.py"), **given})
    project.write({"a.py": saved})
    claude.prompt()
    assert claude.journal().unaccepted() == []


@pytest.mark.parametrize(("tool", "given"), EDITS)
@pytest.mark.parametrize("left", ["a\nclaude = 1\n", "\ufeffsaved\r\n  claude=1\r\n"])
def test_an_edit_that_was_made_counts_although_its_end_never_came(
    project, claude, tool, given, left
):
    claude.prompt()
    claude.begin(tool, {"file_path": str(project.root / "a.py"), **given})
    (project.root / "a.py").write_bytes(left.encode())
    claude.prompt()
    (change,) = claude.journal().unaccepted()
    assert change.path == "a.py" and not change.certain


def propose_and_save(project, claude, spell=str.encode):
    """Propose an edit of line 1, and save line 20 while it waits. Returns the saved text too."""
    file, saved = project.root / "a.py", LINES.replace("line 20", "mine")
    file.write_bytes(spell(LINES))
    project.commit()
    claude.prompt()
    edit = {"file_path": str(file), "old_string": "line 1\n", "new_string": "claude\n"}
    claude.begin("Edit", {**edit, "new_string": "a first proposal, which is refused\n"})
    call = claude.begin("Edit", edit)
    file.write_bytes(spell(saved))
    return call, saved


@pytest.mark.parametrize(
    "spell", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_a_save_while_an_edit_waits_for_permission_stays_the_users(project, claude, spell):
    call, saved = propose_and_save(project, claude, spell)
    (project.root / "a.py").write_bytes(spell(saved.replace("line 1\n", "claude\n")))
    claude.end(call, tool_response={"originalFile": saved})

    change = claude.changes()["a.py"]
    assert change.certain and change.shared and not change.may_rewrite
    assert claude.undo("--yes").status == 0
    assert (project.root / "a.py").read_bytes() == spell(saved)


def test_such_a_save_is_uncertain_if_the_agent_does_not_say_what_it_replaced(project, claude):
    call, saved = propose_and_save(project, claude)
    project.write({"a.py": saved.replace("line 1\n", "claude\n")})
    claude.end(call)
    assert not claude.changes()["a.py"].certain


@pytest.mark.parametrize("reports_old_text", [True, False])
@pytest.mark.parametrize("ends_at_once", [True, False])
def test_two_edits_of_a_file_in_parallel_are_no_save(
    project, claude, reports_old_text, ends_at_once
):
    project.write({"a.py": LINES}).commit()
    claude.prompt()
    edits = [{"old_string": f"line {n}\n", "new_string": f"claude {n}\n"} for n in (1, 20)]
    calls = [claude.begin("Edit", {"file_path": "a.py", **edit}) for edit in edits]
    for call, edit in zip(calls, edits, strict=True):
        old = project.read("a.py")
        project.write({"a.py": old.replace(*edit.values())})
        call["tool_response"] = {"originalFile": old} if reports_old_text else {}
        if ends_at_once:
            claude.end(call)
    for call in [] if ends_at_once else calls:
        claude.end(call)

    assert claude.changes()["a.py"].may_rewrite
    claude.undo("--yes")
    assert project.read("a.py") == LINES


def test_a_save_that_makes_an_edit_fail_is_not_the_agents(project, claude):
    call, _ = propose_and_save(project, claude)
    claude.send("PostToolUseFailure", **call, error="File has been modified since read")
    assert claude.changed() == []


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_an_edit_of_a_file_that_is_not_utf_8_is_undone_to_the_byte(project, claude, encoding):
    file = project.root / "a.py"
    file.write_bytes("café\na\n".encode(encoding))
    claude.prompt()
    call = claude.begin("Edit", {"file_path": str(file), "old_string": "a\n", "new_string": "b\n"})
    file.write_bytes("café\nb\n".encode(encoding))
    claude.end(call, tool_response={"originalFile": "café\na\n"})
    claude.undo("--yes")
    assert file.read_bytes() == "café\na\n".encode(encoding)


def test_undo_prefers_the_last_turn_to_a_conversation_that_was_killed(project, claude, other):
    other.prompt()
    other.announce()
    project.write({"notes.py": "mine\n"})
    claude.prompt()
    claude.write("a.py", "claude\n")
    claude.stop()
    claude.undo("--yes")
    assert (project.read("a.py"), project.read("notes.py")) == ("a\n", "mine\n")


@pytest.mark.xfail(strict=True, reason="nothing records which process wrote a file")
@pytest.mark.parametrize("during", ["a command", "a refused command", "a server that ends later"])
def test_a_save_while_a_call_is_open_is_not_the_agents(project, claude, during):
    claude.prompt()
    if during.endswith("command"):
        call = claude.announce()
    else:
        call = claude.begin("Bash", {"command": "npm run dev", "run_in_background": True})
        claude.end(call, tool_response={"backgroundTaskId": "b1"})
        claude.stop(background_tasks=[{"id": "b1", "type": "shell"}])
    project.write({"a.py": "saved\n"})
    if during == "a command":
        claude.end(call)
    claude.stop()
    assert claude.journal().unaccepted() == []


@pytest.mark.xfail(strict=True, reason="no hook runs between the user's yes and the command")
def test_a_save_to_the_file_that_a_waiting_command_then_changes(project, claude, monkeypatch):
    save_then_approve(project, claude, monkeypatch, {"a.py": "saved\n"}, "echo claude >> a.py")
    assert not claude.changes()["a.py"].may_rewrite
