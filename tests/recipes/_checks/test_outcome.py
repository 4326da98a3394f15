import pytest

from recipes._checks.outcome import Failure

JEST = """No tests found, exiting with code 1
Run with `--passWithNoTests` to exit with code 0
In /code/shop
  4 files checked.
  testPathIgnorePatterns: /node_modules/ - 4 matches
Pattern:  - 0 matches"""
PRETTIER = '[error] No files matching the pattern were found: "src/*.ts".'
MAKE_PYTEST = "pytest -q\nno tests ran in 0.01s\nmake: *** [Makefile:2: test] Error 5"


@pytest.mark.parametrize(
    ("command", "status", "printed", "kind"),
    [
        ("pytest -qq", 5, "", "empty"),
        ("python -m unittest", 5, "Ran 0 tests in 0.000s\n\nNO TESTS RAN", "empty"),
        ("make test", 2, "no tests ran in 0.01s\nmake: *** [Makefile:2: test] Error 5", "empty"),
        ("npm test", 1, "No tests found, exiting with code 1", "empty"),
        ("npm test", 1, "No test files found, exiting with code 1", "empty"),
        ("npm test", 1, "Error: no test specified", "empty"),
        ("go test ./...", 1, "no packages to test", "empty"),
        ("npm test -ws", 1, "No tests found\nFAIL src/a.test.js", "failed"),
        ("pytest; ./lint", 1, "no tests ran in 0.01s\na.py:1: bad", "failed"),
        ("./check", 2, "No tests found\na.ts(1,7): error TS2322: Wrong type.", "failed"),
        ("./check", 1, "the schema is out of date\nNo tests found", "failed"),
        ("./check", 1, "No tests found\ntsc found problems", "failed"),
        ("make; ./lint", 1, f"{MAKE_PYTEST}\na.py:1: bad", "failed"),
        ("./check", 1, "No tests found, exiting with code 0", "failed"),
        ("make -k", 2, f"make: *** [M:4: lint] Error 1\n{MAKE_PYTEST}", "failed"),
        ("make", 2, f"ruff check\nAll checks passed!\n{MAKE_PYTEST}", "empty"),
        ("npm test", 1, f"> shop@1.0.0 test\n> jest\n\n{JEST}", "empty"),
        ("pnpm test", 1, f"{JEST}\n\u2009ELIFECYCLE\u2009 Test failed.", "empty"),
        ("yarn test", 1, f"yarn run v1.22.22\n$ jest\n{JEST}\nerror Command failed.", "empty"),
        ("make test", 2, f"npx jest\n{JEST}\nmake: *** [Makefile:2: test] Error 1", "empty"),
        ("vitest run", 1, " RUN  v2.1.9 /a\ninclude: *.ts\n\nNo test files found", "empty"),
        ("go vet", 1, 'go: warning: "./..." matched no packages\nno packages to vet', "empty"),
        ("mypy src", 2, "There are no .py[i] files in directory 'src'", "no files"),
        ("biome check", 1, "Checked 0 files.\n  x No files were processed.", "no files"),
        ("tsc", 2, "error TS18003: No inputs were found in config file 'a.json'.", "no files"),
        ("make", 2, f"{PRETTIER}\nmake: *** [Makefile:2: lint] Error 2", "no files"),
        ("make -k", 2, f"{PRETTIER}\na.py:1: error: Wrong type", "failed"),
        ("./check", 1, f"{PRETTIER}\nthe schema is out of date", "failed"),
        ("dotnet build", 1, "/sdk/a.targets(2,5): error NETSDK1004: x\nBuild FAILED.", "missing"),
        ("mvn test", 1, "BUILD FAILURE\n[ERROR] error: invalid target release: 21", "missing"),
        ("make -k", 2, "sh: 1: ruff: not found\na.py:1: error: Wrong type", "failed"),
        ("just check", 5, "pytest -q\n3 passed in 0.1s\nChecking README.md  (changed)", "failed"),
        ("./check", 5, "five things are wrong", "failed"),
        ("pytest tests", 4, "ERROR: file or directory not found: tests", "missing"),
        ("npm run lint", 1, 'npm error Missing script: "lint"', "missing"),
        ("cargo clippy", 101, "error: no such command: `clippy`", "missing"),
        ("uv run mypy", 2, "error: Failed to spawn: `mypy`", "missing"),
        ("uv run mypy", 2, "error: Failed to spawn: mypy\n  cause: No such file", "missing"),
        ("make lint", 2, "make: *** No rule to make target 'lint'.  Stop.", "missing"),
        ("make lint", 2, "make: ruff: No such file or directory", "missing"),
        ("make lint", 2, "/bin/sh: 1: ruff: not found\nmake: *** [M:2: a] Error 127", "missing"),
        ("npm test -ws", 1, "No tests found\n> b test\nthe sum is wrong\nnot ok 1", "failed"),
        ("make all", 2, "make: *** No rule to make target 'a.c', needed by 'a'.  Stop.", "failed"),
        ("python -m pytest", 2, "E   ModuleNotFoundError: No module named 'shop'", "failed"),
        ("./test.sh", 1, "cat: x: No such file or directory\nfoo: command not found", "failed"),
    ],
)
def test_whose_problem_an_exit_is(command, status, printed, kind):
    failure = Failure(command, status, printed, ())
    found = "no files" if failure.trouble and failure.trouble.kind == "empty" else "missing"
    assert kind == ("empty" if failure.has_no_tests else found if failure.trouble else "failed")
