"""format, lint, the gate and checkpoints."""

import pytest

from tests.support import calls
from tests.support.tools import TOOLS
from tests.windows.wine import program, windows

PRETTIER = windows(f"{TOOLS}/npm/node_modules/prettier/bin/prettier.cjs")
FAULTS = """
import sys
for number, line in enumerate(open(sys.argv[1], encoding="utf-8"), 1):
    if "fault" in line:
        sys.stdout.buffer.write(f"{sys.argv[1]}:{number}:1: {line.strip()}\\r\\n".encode())
"""


@pytest.fixture
def with_prettier(project):
    """The real prettier and Node.js, behind a shim such as npm writes."""
    shim = {"node_modules/.bin/prettier.cmd": f'@node "{PRETTIER}" %*\r\n'}
    return project.install("format").write({".prettierrc": "{}", **shim})


def test_a_name_that_cmd_would_split_is_formatted_and_no_part_of_it_runs(with_prettier):
    program(with_prettier.root / "d.js.exe", "open('ran', 'w')")
    assert with_prettier.edit("r&d.js", "a  =  '✓'\n").silent
    assert with_prettier.read("r&d.js") == 'a = "✓";\n'
    assert not (with_prettier.root / "ran").exists()


def test_a_path_as_git_bash_spells_it_is_formatted(with_prettier):
    assert with_prettier.edit("a.js", "a=1\n", f"/z{with_prettier.root}/a.js").silent
    assert with_prettier.read("a.js") == "a = 1;\n"


def test_lint_tells_only_the_new_finding(project):
    program(project.root / ".venv/Scripts/faults.exe", FAULTS)
    project.install("lint").configure(lint={"linters": {"*.txt": ["faults"]}})
    answer = project.write({"src/a.txt": "old fault\n"}).edit("src/a.txt", "old fault\né fault\n")
    assert answer.context.splitlines()[1:] == ["src/a.txt:2: é fault"]


def gated(project, command):
    check = {"run": command, "must_pass": True, "env": {"PYTHONUTF8": "1"}}
    project.install("gate").configure(gate={"checks": {"mine": check}})
    project.write({"a.py": "a = 1\n"}).commit().fire("UserPromptSubmit")
    calls.script(project, {"a.py": "a = 2\n"})
    return project.fire("Stop")


def test_a_check_string_is_read_by_a_posix_shell_and_its_output_is_not_garbled(project):
    project.write(
        {"check.py": "import os, sys\nsys.exit(f'✓ café {os.getenv(\"A\")} {sys.argv[1:]}')\n"}
    )
    answer = gated(project, "A=1 python ./check.py 'b c'")
    assert "✓ café 1 ['b c']" in answer.context


def test_a_check_that_prints_beyond_ascii_passes(project):
    assert gated(project, ["python", "-c", "print('✓ café')"]).silent
    assert "passed" in str(project.log()[-1])


def test_wiped_work_is_told_and_undo_brings_every_byte_back(project):
    project.install("checkpoint").write({"a.py": "a = 1\n", ".gitignore": ".env\n"}).commit()
    work = {"a.py": b"a = 2\r\n", "项目/draft.md": b"mine\n\x1a", ".env": b"A=1\n"}
    project.write(work).fire("UserPromptSubmit")
    with calls.shell(project):
        project.write({"a.py": "a = 1\n"})
        for name in ("项目/draft.md", ".env"):
            (project.root / name).unlink()

    assert "draft.md" in project.fire("Stop").message
    undone = project.verb("undo", "--yes")

    assert undone.status == 0, undone
    assert {name: (project.root / name).read_bytes() for name in work} == work


def test_explain_prints_any_path_into_a_pipe(project):
    project.install("guard").write({"项目/draft.md": "mine\n"})
    explained = project.verb("explain", "rm -rf 项目")
    assert "项目" in explained.stdout and "Error" not in explained.stderr


def test_a_new_failure_is_told_from_an_old_one_on_a_copy(project):
    project.write({"check.py": FAULTS + "sys.exit(1)\n"})
    project.install("gate").configure(gate={"checks": {"mine": {"run": "python check.py a.txt"}}})
    project.write({"a.txt": "old fault\n"}).commit().fire("UserPromptSubmit")
    calls.script(project, {"a.txt": "old fault\nnew fault\n"})
    told = project.fire("Stop").context
    assert "new fault" in told and "old fault" not in told
