import pytest

from recipes.gate import weakened

TEST = "def test_sum():\n    assert total() == 2\n"
NEW = '@pytest.mark.skipif(\n    WINDOWS, reason="links"\n)\ndef test_link():\n    pass\n'
TOML = "[project]\ndependencies = ['pytest']\n\n[tool.ruff.lint]\nselect = ['F']\n"
PACKAGE = '{\n"scripts": {\n"test": "jest"\n},\n"devDependencies": {\n"jest": "^29"\n}\n}'


@pytest.mark.parametrize(
    ("path", "before", "now", "told", "always"),
    [
        ("tests/test_a.py", TEST, f"@pytest.mark.skip\n{TEST}", weakened.SKIPPED, True),
        ("tests/test_a.py", TEST, f"@pytest.mark.xfail\n{TEST}", weakened.SKIPPED, True),
        ("a.test.ts", "it('a', f)", "it.skip('a', f)", weakened.SKIPPED, True),
        ("a_test.go", "func TestA() {}", "func TestA() { t.Skip() }", weakened.SKIPPED, True),
        ("src/lib.rs", "#[test]\nfn a", "#[test]\n#[ignore]\nfn a", weakened.SKIPPED, True),
        ("tests/test_a.py", TEST, "", weakened.DELETED, True),
        ("tests/test_a.py", TEST, TEST.replace("def test", "def _test"), weakened.DELETED, True),
        ("a.py", "import os", "import os  # noqa", weakened.IGNORED, False),
        ("a.ts", "a()", "// @ts-expect-error\na()", weakened.IGNORED, False),
        ("pyproject.toml", TOML, TOML + "ignore = ['F401']\n", weakened.SETTINGS, False),
        (
            "package.json",
            PACKAGE,
            PACKAGE.replace('"jest"\n', '"true"\n'),
            weakened.SETTINGS,
            False,
        ),
        ("web/tsconfig.json", '{"strict": true}', "{}", weakened.SETTINGS, False),
        (".claude/hookgen.json", "{}", '{"gate": {"off": ["a"]}}', weakened.SETTINGS, False),
        ("pyproject.toml", TOML, TOML.replace("'pytest'", "'pytest', 'ruff'"), None, False),
        ("package.json", PACKAGE, PACKAGE.replace("^29", "^30"), None, False),
        ("a.py", "import os  # noqa", "import re\nimport os, sys  # noqa", None, False),
        ("tests/test_a.py", TEST, TEST.replace("sum", "total"), None, False),
        ("tests/test_a.py", TEST, TEST.replace("2", "3"), weakened.EXPECTED, False),
        ("a.test.ts", "expect(a).toBe('x')", "expect(a).toBe('y')", weakened.EXPECTED, False),
        ("tests/test_a.py", TEST, TEST + "    assert total() == 3\n", None, False),
        ("tests/test_a.py", TEST, f"{TEST}\n\n{NEW}", None, False),
        ("tests/test_a.py", TEST, f"{NEW}\n\n{TEST}", None, False),
        ("tests/test_a.py", "", NEW, None, False),
        ("tests/test_a.py", TEST, f"{NEW}\n\n@pytest.mark.skip\n{TEST}", weakened.SKIPPED, True),
        ("a_test.go", "func TestA() {}", "func TestA() {}\nfunc TestB() { t.Skip() }", None, False),
        ("a.test.ts", "it('a', f)", "it('a', f)\nit.skipIf(b)('b', f)", None, False),
        ("a.test.ts", "it('a', f)", "it('a', f)\nit.only('b', f)", weakened.SKIPPED, True),
    ],
)
@pytest.mark.parametrize("got_past", [True, False])
def test_what_is_told(path, before, now, told, always, got_past):
    found = weakened.signs({path: (before, now)}, [], got_past, got_past)
    assert found.get(path) == (told if always or got_past else None)


@pytest.mark.parametrize(
    ("before", "now", "told"),
    [
        ("assert double(1) == 2", "assert double(1) == 3", True),
        ("self.assertEqual(double(1), 2)", "self.assertEqual(double(1), 3)", True),
        ("assert double(1) == 2", "assert double(21) == 42", False),
        ("assert is_even(2)", "assert is_even(4)", False),
    ],
)
def test_on_the_same_code_only_another_expected_value_shows_a_failing_test(before, now, told):
    assert bool(weakened.signs({"test_a.py": (before, now)}, [], False, False, True)) == told


def test_a_test_that_moved_was_not_deleted():
    assert not weakened.signs({"test_a.py": (TEST, ""), "test_b.py": ("", TEST)}, [], False, False)


@pytest.mark.slow
def test_a_rewritten_expectation_is_told_only_if_the_test_was_failing(project, gate):
    project.write({"sums.py": "A = 1\n", "test_a.py": "import sums\nassert sums.A == 1\n"})
    gate.checks(tests={"run": "python3 -B test_a.py"})
    both = {"sums.py": "A = 2\n", "test_a.py": "import sums\nassert sums.A == 2\n"}
    assert gate.turn(both).silent
    assert gate.turn({"sums.py": "A = 3\n"}).context
    answer = gate.again({"test_a.py": "import sums\nassert sums.A == 3\n"})
    assert "test_a.py (a failing test's expected value rewritten)" in answer.message


@pytest.mark.slow
def test_the_turns_ignore_comment_is_told_and_the_users_is_not(project, gate):
    gate.checks(lint={"run": "! grep -Hn 'bad$' *.py"})
    project.write({"mine.py": "bad  # noqa\n"})
    assert gate.turn({"app.py": "bad\n", "mine.py": "bad  # noqa\ngood\n"}).context
    answer = gate.again({"app.py": "bad  # noqa\n"})
    assert ": app.py (an ignore comment added). " in answer.message and not answer.context
    assert gate.again({}).silent


@pytest.mark.slow
def test_switching_the_failing_check_off_is_told(project, gate):
    gate.checks(lint={"run": "grep good app.py"})
    assert gate.turn({"app.py": "1"}).context
    assert ".claude/hookgen.json (" in gate.again({".claude/hookgen.json": {}}).message
