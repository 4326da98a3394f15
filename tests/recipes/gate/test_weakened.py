import pytest

from recipes._runtime import Event
from recipes.gate import weakened

TEST = "def test_sum():\n    assert total() == 2\n"
TOML = "[project]\ndependencies = ['pytest']\n\n[tool.ruff.lint]\nselect = ['F']\n"
PACKAGE = '{\n"scripts": {\n"test": "jest"\n},\n"devDependencies": {\n"jest": "^29"\n}\n}'


class Edited:
    since = 1.0

    def __init__(self, files):
        self.event = Event("Stop", {"session_id": "a"})
        self.paths, self.texts = list(files), files.get


@pytest.mark.parametrize(
    ("path", "before", "now", "told", "always"),
    [
        ("tests/test_a.py", TEST, f"@pytest.mark.skip\n{TEST}", "skipped", True),
        ("tests/test_a.py", TEST, f"@pytest.mark.xfail\n{TEST}", "expected to fail", True),
        ("a.test.ts", "it('a', f)", "it.skip('a', f)", "skipped", True),
        ("a_test.go", "func TestA() {}", "func TestA() { t.Skip() }", "skipped", True),
        ("src/lib.rs", "#[test]\nfn a", "#[test]\n#[ignore]\nfn a", "skipped", True),
        ("tests/test_a.py", TEST, "", "deleted", True),
        ("tests/test_a.py", TEST, TEST.replace("def test", "def _test"), "deleted", True),
        ("a.py", "import os", "import os  # noqa", "ignore comment", False),
        ("a.ts", "a()", "// @ts-expect-error\na()", "ignore comment", False),
        ("pyproject.toml", TOML, TOML + "ignore = ['F401']\n", "settings", False),
        ("package.json", PACKAGE, PACKAGE.replace('"jest"\n', '"true"\n'), "settings", False),
        ("web/tsconfig.json", '{"strict": true}', "{}", "settings", False),
        (".claude/hookgen.json", "{}", '{"gate": {"off": ["a"]}}', "settings", False),
        ("pyproject.toml", TOML, TOML.replace("'pytest'", "'pytest', 'ruff'"), "", False),
        ("package.json", PACKAGE, PACKAGE.replace("^29", "^30"), "", False),
        ("a.py", "import os  # noqa", "import re\nimport os, sys  # noqa", "", False),
        ("tests/test_a.py", TEST, TEST.replace("sum", "total"), "", False),
        ("README.md", "", "Add `# noqa`.", "", False),
    ],
)
@pytest.mark.parametrize("got_past", [True, False])
def test_what_is_told(monkeypatch, tmp_path, path, before, now, told, always, got_past):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    message = weakened.told(Edited({path: (before, now)}), [], got_past).message
    if told and (always or got_past):
        assert f"{path} (" in message and told in message
    else:
        assert not message


def test_a_test_that_moved_was_not_deleted(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    work = Edited({"test_a.py": (TEST, ""), "test_b.py": ("", TEST)})
    assert not weakened.told(work, [], got_past=False).message


def test_the_turns_ignore_comment_is_told_and_the_users_is_not(project, gate):
    gate.checks(lint={"run": "! grep -Hn 'bad$' *.py"})
    project.write({"mine.py": "bad  # noqa\n"})
    assert gate.turn({"app.py": "bad\n", "mine.py": "bad  # noqa\ngood\n"}).context
    answer = gate.again({"app.py": "bad  # noqa\n"})
    assert ": app.py (an ignore comment added). " in answer.message and not answer.context
    assert gate.again({}).silent


def test_switching_the_failing_check_off_is_told(project, gate):
    gate.checks(lint={"run": "false"})
    assert gate.turn({"app.py": "1"}).context
    assert ".claude/hookgen.json (" in gate.again({".claude/hookgen.json": {}}).message
