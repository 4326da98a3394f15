import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._checks import output
from recipes._checks.execute import judge
from tests.support.tools import need

JEST = """No tests found, exiting with code 1
Run with `--passWithNoTests` to exit with code 0
In /code/shop
  4 files checked.
  testPathIgnorePatterns: /node_modules/ - 4 matches
Pattern:  - 0 matches"""
MAKE_PYTEST = "pytest -q\nno tests ran in 0.01s\nmake: *** [Makefile:2: test] Error 5"
NO_TESTS = 'echo "Error: no test specified" && exit 1'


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
        ("./check", 2, "No tests found\na.ts(1,7): error TS2322: Wrong type.", "failed"),
        ("./check", 1, "the schema is out of date\nNo tests found", "failed"),
        ("./check", 1, "No tests found\ntsc found problems", "failed"),
        ("make; ./lint", 1, f"{MAKE_PYTEST}\na.py:1: bad", "failed"),
        ("./check", 1, "No tests found, exiting with code 0", "failed"),
        ("make -k", 2, f"make: *** [M:4: lint] Error 1\n{MAKE_PYTEST}", "failed"),
        ("make", 2, f"ruff check\nAll checks passed!\n{MAKE_PYTEST}", "passed"),
        ("npm test", 1, f"> shop@1.0.0 test\n> jest\n\n{JEST}", "passed"),
        ("pnpm test", 1, f"{JEST}\n\u2009ELIFECYCLE\u2009 Test failed.", "passed"),
        ("yarn test", 1, f"yarn run v1.22.22\n$ jest\n{JEST}\nerror Command failed.", "passed"),
        ("make test", 2, f"npx jest\n{JEST}\nmake: *** [Makefile:2: test] Error 1", "passed"),
        ("vitest run", 1, " RUN  v2.1.9 /a\ninclude: *.ts\n\nNo test files found", "passed"),
        ("go vet", 1, 'go: warning: "./..." matched no packages\nno packages to vet', "passed"),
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


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (NO_TESTS, NO_TESTS, "passed"),
        ("echo ok 1 - adds", NO_TESTS, "passed"),
        ("echo not ok 1 - adds; exit 1", "echo No tests found", "failed"),
        (NO_TESTS, "exit 1", "failed"),
        ("echo the sum is wrong; exit 1", None, "failed"),
    ],
)
def test_each_npm_workspace_answers_for_itself(project, first, second, kind):
    project.link("node", need("node"))
    project.write({"package.json": {"workspaces": ["a", "b"]}})
    for name, script in {"a": first, "b": second}.items():
        scripts = {"test": script} if script else {}
        project.write({f"{name}/package.json": {"name": name, "scripts": scripts}})
    line = f"{need('npm')} test --workspaces --no-update-notifier 2>&1"
    done = project.run("sh", "-c", line, check=False)
    assert judge(line, done.returncode, done.stdout.encode()).kind == kind


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        (
            "a.js:2:1 lint/noDebugger ━━━━\n\n  > 2 │ debugger;\nb.js format ━━━━\n"
            "Found 2 errors.\nFound 1 info.\ncheck ━━━━\n\n  Some errors were emitted.",
            ["a.js:2:1 lint/noDebugger", "b.js format", "Found 2 errors."],
        ),
        (
            "/code/a.js\n  1:7  error  Unused\n\n1 problem\n  Try --fix\nnpm error code 1",
            ["/code/a.js", "1 problem"],
        ),
        (
            "FAILED tests/test_a.py::test_x - assert 1\n==== 1 failed in 0.1s ====",
            ["FAILED tests/test_a.py::test_x - assert 1", "1 failed in 0.1s"],
        ),
        ("one\ntwo\n-----\nthree\nfour", ["two", "three", "four"]),
    ],
)
def test_the_users_summary_names_the_files(printed, expected):
    assert output.summary(printed) == expected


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
