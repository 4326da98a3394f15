"""Processes, the log, state and the launcher."""

import json

import pytest

from tests.windows.wine import PROGRAMS, SHELL, program, windows


@pytest.fixture
def installed(project):
    return project.install("guard")


def test_four_writers_lose_no_line_of_the_log(installed):
    writer = (
        "import sys; sys.path.append(sys.argv[1]); from recipes._runtime import log\n"
        "for n in range(200): log.append(log.path(), {'who': sys.argv[2], 'n': n})"
    )
    installed.python(
        "import subprocess\n"
        "writer = [sys.executable, '-c', sys.argv[1], sys.path[-1]]\n"
        "for child in [subprocess.Popen([*writer, who]) for who in 'abcd']: child.wait()",
        writer,
    )
    assert len({(line["who"], line["n"]) for line in installed.log()}) == 800


def test_state_is_replaced_although_a_reader_had_it_open(installed):
    answer = installed.python(
        "import threading; from recipes._runtime import state\n"
        "file = state.path('a', 'b'); state.write(file, 'old')\n"
        "threading.Timer(0.2, open(file).close).start()\n"
        "print(state.write(file, 'new'), state.read(file))"
    )
    assert answer.stdout.split() == ["True", "new"]


def test_a_timeout_ends_a_child_that_does_not_read_its_input(installed):
    answer = installed.python(
        "from recipes._runtime import process\n"
        "child = [sys.executable, '-c', 'import time; time.sleep(100); open(\"late\", \"w\")']\n"
        "print(process.run(child, '.', 1, stdin=b'x' * 300_000).status)"
    )
    assert answer.stdout.strip() == "None" and not (installed.root / "late").exists()


def test_a_catastrophic_regular_expression_is_interrupted(installed):
    answer = installed.python(
        "import re; from recipes._runtime import limit\n"
        "try:\n"
        "    with limit.seconds(0.3): re.search('(a+)+b', 'a' * 60)\n"
        "except limit.TooSlow: print('stopped')"
    )
    assert answer.stdout.strip() == "stopped"


def test_a_git_in_the_projects_root_is_not_run(installed):
    program(installed.root / "git.exe", "open('ran', 'w')")
    answer = installed.python(
        "from recipes._runtime import git; print(git.output('.', '--version'))"
    )
    assert "git version" in answer.stdout and not (installed.root / "ran").exists()


@pytest.mark.parametrize(
    "words",
    [
        ["r&d.js", "a b", "(c)", "d^e", "f|g", "h\\", "!OS!", "项目", ""],
        pytest.param(["100%", "%OS%"], marks=pytest.mark.xfail(reason="Wine's cmd drops `^%`")),
    ],
)
def test_a_batch_file_gets_each_argument_as_it_is(installed, words):
    installed.write(
        {"show.cmd": '@python -c "import json, sys; print(json.dumps(sys.argv[1:]))" %*\r\n'}
    )
    answer = installed.python(
        "from recipes._runtime import process\n"
        "print(process.run([os.path.abspath('show.cmd'), *sys.argv[1:]], '.', 60).text)",
        *words,
    )
    assert json.loads(answer.stdout) == words


def test_the_launcher_starts_a_remembered_interpreter_from_msys2s_shell(installed):
    """Under Wine that shell cannot fork, as the search for an interpreter and `emulate` need."""
    (group,) = installed.json(".claude/settings.json")["hooks"]["PreToolUse"]
    line = group["hooks"][0]["command"].replace("emulate sh 2>/dev/null; ", "")
    installed.windows_env["HOOKGEN_PYTHON"] = windows(PROGRAMS / "python.exe").replace("\\", "/")
    call = {"tool_name": "Read", "tool_input": {"file_path": installed.path(".env")}}
    answer = installed.write({".env": "A=1\n"}).python(
        "import subprocess; sys.exit(subprocess.call(sys.argv[1:]))",
        *(windows(SHELL), "-c", line),
        stdin=json.dumps(installed.payload("PreToolUse", **call)).encode(),
    )
    assert answer.decision in ("ask", "deny") and ".env" in answer.reason
