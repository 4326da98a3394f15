import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._checks import output
from recipes._checks.execute import judge


@pytest.mark.parametrize(
    ("command", "status", "printed", "kind"),
    [
        ("pytest -qq", 5, "", "passed"),
        ("python -m unittest", 5, "Ran 0 tests in 0.000s\n\nNO TESTS RAN", "passed"),
        ("make test", 2, "no tests ran in 0.01s\nmake: *** [Makefile:2: test] Error 5", "passed"),
        ("npm test", 1, "No tests found, exiting with code 1", "passed"),
        ("npm test", 1, "No test files found, exiting with code 1", "passed"),
        ("npm test", 1, "Error: no test specified", "passed"),
        ("go test ./...", 1, "no packages to test", "passed"),
        ("npm test -ws", 1, "No tests found\nFAIL src/a.test.js", "failed"),
        ("pytest; ./lint", 1, "no tests ran in 0.01s\na.py:1: bad", "failed"),
        ("./check", 5, "five things are wrong", "failed"),
        ("pytest tests", 4, "ERROR: file or directory not found: tests", "missing"),
        ("npm run lint", 1, 'npm error Missing script: "lint"', "missing"),
        ("cargo clippy", 101, "error: no such command: `clippy`", "missing"),
        ("uv run mypy", 2, "error: Failed to spawn: `mypy`", "missing"),
        ("uv run mypy", 2, "error: Failed to spawn: mypy\n  cause: No such file", "missing"),
        ("make lint", 2, "make: *** No rule to make target 'lint'.  Stop.", "missing"),
        ("make lint", 2, "make: *** [Makefile:2: lint] Error 127", "missing"),
        ("make all", 2, "make: *** No rule to make target 'a.c', needed by 'a'.  Stop.", "failed"),
        ("python -m pytest", 2, "E   ModuleNotFoundError: No module named 'shop'", "failed"),
        ("./test.sh", 1, "cat: x: No such file or directory\nfoo: command not found", "failed"),
    ],
)
def test_whose_problem_an_exit_is(command, status, printed, kind):
    assert judge(command, status, printed.encode()).kind == kind


def test_output_reads_as_the_terminal_would_leave_it():
    printed = b"\x1b[1;31mbad\x1b(B\x1b[m\r\n10%\r99%\n\x1b]8;;file:///a\x1b\\a\x1b]8;;\x07 \xff\n"
    assert output.plain(printed) == "bad\n99%\na \ufffd"


def test_a_fault_above_a_long_table_is_kept():
    table = "".join(f"ok  package/{number}\n" for number in range(2000))
    text = output.useful(output.plain(f"--- FAIL: TestTotal\n{table}".encode()))
    assert text.startswith("--- FAIL: TestTotal") and text.endswith("package/1999")


@given(st.lists(st.binary() | st.sampled_from([b"\x1b[", b"\n", b"\nFAIL ", b"x" * 3000])))
def test_any_output_becomes_short_and_plain(pieces):
    text = output.useful(output.plain(b"".join(pieces)))
    assert len(text) < output.MAX_CHARACTERS + 100
    assert not {"\x1b", "\r", "\0"} & set(text)
