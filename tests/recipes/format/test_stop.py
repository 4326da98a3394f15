"""What the end of a turn formats."""

import pytest

from tests.support import calls
from tests.support.formatting import MESSY, RUFF, TIDY, edit, script, turn


def test_it_formats_the_turns_work_and_not_the_users(ruffed):
    ruffed.write({"clean.py": "a = 1\n", "old.py": MESSY}).commit()
    ruffed.write({"draft.py": MESSY, "shared.py": "a = 1\n"})

    assert turn(ruffed, dict.fromkeys(["new/a.py", "clean.py", "shared.py"], MESSY)).silent

    assert [ruffed.read(name) for name in ("new/a.py", "clean.py")] == [TIDY] * 2
    assert [ruffed.read(name) for name in ("old.py", "draft.py", "shared.py")] == [MESSY] * 3
    assert "new/a.py" in str(ruffed.log()[-1])


@pytest.mark.slow
def test_claudes_work_from_an_earlier_turn_is_not_taken_for_the_users(ruffed):
    turn(ruffed.commit(), {"a.py": "a=1\n", "b.py": "b=1\n"})
    ruffed.write({"b.py": "users = 1\n"})
    turn(ruffed, {"a.py": MESSY, "b.py": MESSY})
    assert (ruffed.read("a.py"), ruffed.read("b.py")) == (TIDY, MESSY)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "during", "kept"),
    [
        ("echo u=1 > mine.py", "mv mine.py moved.py", "moved.py"),
        ("echo u=1 > mine.py", "cp mine.py moved.py && rm mine.py", "moved.py"),
        ("true", "git mv old.py moved.py", "moved.py"),
        ("true", "mkdir d && mv old.py d && git add d old.py && git commit -m Move", "d/old.py"),
        ("echo u=2 >> old.py && git stash", "git stash apply", "old.py"),
        ("echo u=1 > mine.py && git stash -u", "git stash pop", "mine.py"),
        (
            "echo u=2 >> old.py && git stash && sed -i 1s/1/3/ old.py && git commit -am Later",
            "git stash pop",
            "old.py",
        ),
    ],
)
def test_text_that_the_turn_only_moved_is_left_alone(ruffed, before, during, kept):
    ruffed.write({"old.py": "a=1\nb=2\nc=3\n"}).commit().run("sh", "-c", before)
    ruffed.fire("UserPromptSubmit")
    with calls.shell(ruffed):
        ruffed.write({"new.py": MESSY}).run("sh", "-c", during)
    text = ruffed.read(kept)

    assert ruffed.fire("Stop").silent
    assert (ruffed.read(kept), ruffed.read("new.py")) == (text, TIDY)


@pytest.mark.slow
def test_what_claude_stashed_or_moved_of_its_own_is_formatted(ruffed):
    ruffed.commit().fire("UserPromptSubmit")
    with calls.shell(ruffed):
        ruffed.write({"a.py": MESSY}).run("sh", "-c", "git stash -u; git stash pop; mv a.py b.py")
    ruffed.fire("Stop")
    assert ruffed.read("b.py") == TIDY


def test_it_can_be_switched_off_and_deferred_edits_are_still_formatted(ruffed):
    ruffed.configure(format={"at_stop": False, "defer": ["later.py"]}).fire("UserPromptSubmit")
    edit(ruffed, "later.py", MESSY)
    assert ruffed.read("later.py") == MESSY
    calls.script(ruffed, {"shell.py": MESSY})
    ruffed.fire("Stop")
    assert (ruffed.read("later.py"), ruffed.read("shell.py")) == (TIDY, MESSY)


def test_a_file_that_its_edit_formatted_is_not_run_again(bare):
    script(bare.bin / "ruff", f'echo run >> "{bare.home}/runs"; echo formatted')
    bare.write(RUFF).commit().fire("UserPromptSubmit")
    edit(bare, "a.py", MESSY)
    bare.fire("Stop")
    assert (bare.home / "runs").read_text() == "run\n"


def test_bad_syntax_sends_claude_back_once_at_most(ruffed):
    assert "a.py" in turn(ruffed.commit(), {"a.py": "def (\n", "b.py": MESSY}).context
    assert ruffed.read("b.py") == TIDY
    calls.script(ruffed, {"a.py": "def ((\n"})
    assert ruffed.fire("Stop", stop_hook_active=True).silent
    assert turn(ruffed, {}).silent


@pytest.mark.slow
def test_a_file_that_never_parsed_does_not_send_claude_back(ruffed):
    ruffed.write({"template.py": "{% if a %}\n"}).commit()
    assert turn(ruffed, {"template.py": "{% if b %}\n"}).silent


def test_a_file_that_was_not_clean_before_the_turn_is_left_alone(ruffed):
    ruffed.write({"old.py": "a=1\n", "kept.py": TIDY})
    turn(ruffed.commit(), {"old.py": MESSY, "kept.py": TIDY + MESSY})
    assert (ruffed.read("old.py"), ruffed.read("kept.py")) == (MESSY, TIDY * 2)


@pytest.mark.slow
def test_a_slow_formatter_starts_once_and_a_broken_file_spoils_only_itself(bare):
    body = 'echo run >> "$HOME/runs"; shift; sed -i s/old/new/ "$@"; ! grep broken "$@"'
    script(bare.bin / "pint", body)
    bare.write({"pint.json": {"exclude": ["legacy"]}}).commit()

    assert turn(bare, dict.fromkeys(["a.php", "b.php", "legacy/c.php"], "old\n")).silent
    assert [bare.read(name) for name in ("b.php", "legacy/c.php")] == ["new\n", "old\n"]
    assert (bare.home / "runs").read_text() == "run\n"

    answer = turn(bare, {"c.php": "old\n", "d.php": "old broken\n"})
    assert (bare.read("c.php"), bare.read("d.php")) == ("new\n", "old broken\n")
    assert "format d.php" in answer.context and "format c.php" not in answer.context


@pytest.mark.slow
def test_a_formatter_that_hangs_is_not_waited_for_again(bare):
    script(bare.bin / "ruff", 'echo run >> "$HOME/runs"; sleep 300')
    answer = turn(
        bare.write(RUFF).configure(format={"timeout": 0.5}), {"a.py": MESSY, "b.py": MESSY}
    )
    assert answer.message.count("timed out") == 1 and not answer.context
    assert (bare.home / "runs").read_text() == "run\n"


def test_a_save_while_claude_answers_a_question_is_left_alone(ruffed):
    ruffed.commit().fire("UserPromptSubmit")
    assert ruffed.write({"notes.py": "a=1\n", "draft.py": "def (\n"}).fire("Stop").silent
    assert ruffed.read("notes.py") == "a=1\n"


def test_a_save_between_claudes_calls_is_left_alone_even_in_claudes_file(ruffed):
    ruffed.commit().configure(format={"defer": ["later.py"]}).fire("UserPromptSubmit")
    calls.script(ruffed, {"own.py": MESSY, "both.py": MESSY})
    edit(ruffed, "later.py", MESSY)
    saved = {"notes.py": "a=1\n", "both.py": MESSY + "a=1\n", "later.py": MESSY + "a=1\n"}

    assert ruffed.write(saved).fire("Stop").silent

    assert {name: ruffed.read(name) for name in saved} == saved
    assert ruffed.read("own.py") == TIDY


@pytest.mark.parametrize("sends_interrupt", [True, False])
@pytest.mark.parametrize("tool", ["Bash", "Write"])
def test_a_save_after_esc_is_left_alone(ruffed, tool, sends_interrupt):
    ruffed.commit().fire("UserPromptSubmit")
    calls.Call(ruffed, tool, {"command": "sh slow.sh", "file_path": str(ruffed.root / "notes.py")})
    if sends_interrupt:
        ruffed.fire("Interrupt")
    ruffed.write({"notes.py": "a=1\n"})

    assert turn(ruffed, {"own.py": MESSY}).silent

    assert (ruffed.read("notes.py"), ruffed.read("own.py")) == ("a=1\n", TIDY)


def test_what_a_call_with_no_end_changed_is_not_rewritten(ruffed):
    ruffed.commit().fire("UserPromptSubmit")
    calls.Call(ruffed, "Bash", {"command": "sh slow.sh"})
    ruffed.write({"a.py": MESSY}).fire("Stop")
    assert ruffed.read("a.py") == MESSY


def test_another_conversations_work_waits_for_its_own_stop(ruffed):
    ruffed.commit().fire("UserPromptSubmit")
    ruffed.fire("UserPromptSubmit", session_id="other")
    calls.script(ruffed, {"a.py": MESSY}, session_id="other")
    ruffed.fire("Stop")
    assert ruffed.read("a.py") == MESSY
    ruffed.fire("Stop", session_id="other")
    assert ruffed.read("a.py") == TIDY


def test_a_new_link_does_not_get_the_users_file_formatted(ruffed):
    ruffed.write({"old.py": MESSY}).commit().fire("UserPromptSubmit")
    with calls.shell(ruffed):
        (ruffed.root / "link.py").symlink_to("old.py")
    ruffed.fire("Stop")
    assert ruffed.read("old.py") == MESSY
