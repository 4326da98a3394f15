import pytest

from tests.support.doctor import DENY, command, faults, on, prints


def test_other_peoples_hooks_run_only_on_request(project):
    assert faults(project, on("Stop", command("cat > ran.json"))) == []
    assert faults(project, fix=True) == []
    assert not (project.root / "ran.json").exists()

    assert faults(project, run_hooks=True) == []
    assert project.json("ran.json")["hook_event_name"] == "Stop"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (prints({"hookSpecificOutput": DENY}), []),
        ("echo checked", []),
        ("echo no >&2; exit 2", []),
        (f"{prints({'hookSpecificOutput': DENY})}; exit 1", []),
        (f"echo Checking; {prints({'hookSpecificOutput': DENY})}", ["error text-around-json"]),
        (f"{prints({'hookSpecificOutput': DENY})}; echo done", ["error text-around-json"]),
        (prints({"permissionDecision": "deny"}), ["error decision-misplaced"]),
        (
            prints({"hookSpecificOutput": {"permissionDecision": "deny"}}),
            ["error decision-misplaced"],
        ),
        ("if grep -q 'rm -rf'; then exit 1; fi", ["error exit-1-does-not-block"]),
        ("echo Blocked >&2; exit 1", ["error exit-1-does-not-block"]),
        ("python3 -c 'import no_such_module'", ["warning hook-failed"]),
    ],
)
def test_answers(project, line, expected):
    assert (
        faults(project, on("PreToolUse", command(line), matcher="Bash"), run_hooks=True) == expected
    )


def test_a_hook_that_hangs_is_ended(project):
    hooks = on("Stop", command("sleep 60", timeout=0.2))
    assert faults(project, hooks, run_hooks=True) == ["warning hook-failed"]


def test_an_event_with_no_sample_is_not_run(project):
    hooks = on("WorktreeCreate", command("touch ran"))
    assert faults(project, hooks, run_hooks=True) == ["note hook-not-run"]
    assert not (project.root / "ran").exists()
