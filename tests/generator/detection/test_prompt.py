import pytest

from tests.support.terminal import DOWN, Terminal

UP, CLEAR = "\x1b[A", "\x15"
FILES = {"a.c": "", "Makefile": "test:\n\ttouch tested\n"}


@pytest.mark.slow
def test_a_check_can_be_edited_added_and_tried(project):
    terminal = Terminal(project.write(FILES), "init", "--recipes", "gate", "--language", "c")
    terminal.answer("edit or add a check", DOWN + " ")
    terminal.answer("Add a check", UP).answer("Its command:", CLEAR + "make -s test")
    terminal.answer("make-test: make -s test", DOWN).answer("Its name:", "no todo")
    terminal.answer("Its name: no todo\n? Its command:", "echo broken; false")
    terminal.answer("no-todo: echo broken").answer("Gemini")
    assert not (project.root / "tested").exists()
    assert terminal.answer("Try the checks now?", "y").finish() == 0

    checks = project.json(".claude/hookgen/defaults.json")["gate"]["checks"]
    assert {name: check["run"] for name, check in checks.items()} == {
        "make-test": "make -s test",
        "no-todo": "echo broken; false",
    }
    assert checks["make-test"]["cost"] == 3
    assert (project.root / "tested").exists()
    assert "no-todo (`echo broken; false`): failed" in terminal.text

    (project.root / "tested").unlink()
    project.hookgen("init", "--yes")
    assert project.json(".claude/hookgen/defaults.json")["gate"]["checks"] == checks
    assert not (project.root / "tested").exists()
