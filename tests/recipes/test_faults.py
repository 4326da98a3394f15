"""Every generated hook, under every fault: none may lock Claude out or fail unseen."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from hookgen.bundle.catalogue import Catalogue
from tests.support import hooks
from tests.support.project import HOOK_PYTHON
from tests.support.template import ROOT

pytestmark = pytest.mark.slow

EVERY_RECIPE = list(Catalogue.load(ROOT).recipes)
SECRET_WRITE = {"tool_name": "Write", "tool_input": {"file_path": "id_rsa", "content": "A=1"}}
ORDINARY = {"tool_name": "Bash", "tool_input": {"command": "ls 目录"}}


@pytest.fixture
def installed(project):
    return project.install(*EVERY_RECIPE).write({"a.txt": "a\n"}).commit()


def payload_for(project, event):
    spellings = (f"{event}.json", f"{event}-Bash.json", f"{event}-*.json")
    names = [path.stem for spelling in spellings for path in sorted(hooks.PAYLOADS.glob(spelling))]
    text = json.dumps(hooks.captured(names[0]) if names else {"hook_event_name": event})
    captured = json.loads(text.replace("/home/dev/project", str(project.root)))
    return {**captured, "cwd": str(project.root), "session_id": project.session}


def run_every_hook(project, mangle=json.dumps, env=None, wrapper=()):
    """Each command handler's answer, after checking that it keeps to the protocol."""
    env = {**project.env, "CLAUDE_PROJECT_DIR": str(project.root), **(env or {})}
    answers = {}
    for event, groups in project.json(".claude/settings.json")["hooks"].items():
        for handler in (h for group in groups for h in group["hooks"] if h["type"] == "command"):
            stdin = mangle(payload_for(project, event))
            stdin = stdin.encode() if isinstance(stdin, str) else stdin
            answer = hooks.start(handler, stdin, project.root, env, wrapper)
            assert answer.status in (0, 1), (event, answer)
            assert isinstance(answer.json, dict), (event, answer)
            assert answer.decision not in ("deny", "block"), (event, answer)
            assert not (event.endswith("Stop") and answer.context), (event, answer)
            answers.setdefault(event, answer)
    return answers


def assert_no_crash(answers):
    for event, answer in answers.items():
        # The shell itself remarks on a deleted working folder.
        errors = [line for line in answer.stderr.splitlines() if "getcwd" not in line]
        assert (answer.status, errors) == (0, []), event
        assert " failed (" not in answer.message, event


UNREADABLE = {
    "empty": lambda payload: "",
    "cut off": lambda payload: json.dumps(payload)[:-9],
    "not UTF-8": lambda payload: json.dumps(payload).encode().replace(b'"cwd', b'"\xff\xfe'),
    "a list": lambda payload: "[1]",
    "nested": lambda payload: "[" * 100_000,
    "numbers": lambda payload: json.dumps(dict.fromkeys(payload, 5)),
    "nulls": lambda payload: json.dumps(dict.fromkeys(payload)),
    "a command that is a list": lambda p: json.dumps({**p, "tool_input": {"command": ["ls"]}}),
}


@pytest.mark.parametrize("mangle", UNREADABLE.values(), ids=UNREADABLE)
def test_unreadable_input_makes_the_guard_ask(installed, mangle):
    answers = run_every_hook(installed, mangle)
    assert_no_crash(answers)
    assert answers["PreToolUse"].decision == "ask"


def test_unknown_fields_change_nothing(installed):
    answers = run_every_hook(installed, lambda p: json.dumps({**p, "new": {"cwd": [1]}}))
    assert_no_crash(answers)
    assert answers["PreToolUse"].silent


def test_a_c_locale(new_project):
    project = new_project("商店 shop").install(*EVERY_RECIPE).commit()
    env = {"LANG": "C", "LC_ALL": "C"}
    assert_no_crash(run_every_hook(project, env=env))
    assert project.fire("PreToolUse", env=env, **ORDINARY).silent
    assert project.fire("PreToolUse", env=env, **SECRET_WRITE).decision == "deny"


def test_a_deleted_working_folder(installed):
    gone = str(installed.root / "gone")
    enter_and_delete = ["sh", "-c", 'mkdir gone && cd gone && rmdir ../gone && exec "$@"', "sh"]
    answers = run_every_hook(
        installed, lambda p: json.dumps({**p, "cwd": gone}), {}, enter_and_delete
    )
    assert_no_crash(answers)
    assert installed.fire("PreToolUse", cwd=gone, **SECRET_WRITE).decision == "deny"


def test_no_git(installed):
    env = {"PATH": str(installed.bin)}
    assert_no_crash(run_every_hook(installed, env=env))
    reset = {"tool_name": "Bash", "tool_input": {"command": "git reset --hard"}}
    assert installed.fire("PreToolUse", env=env, **reset).decision in ("ask", "deny")


def test_a_home_that_cannot_be_written(installed):
    # Permissions do not stop root, but a file in the folder's place stops anyone.
    (installed.home / ".local").write_text("")
    answers = run_every_hook(installed)
    assert_no_crash(answers)
    assert answers["PreToolUse"].silent
    assert installed.fire("PreToolUse", **SECRET_WRITE).decision == "deny"


def test_a_full_disk(installed):
    answers = run_every_hook(installed, wrapper=["sh", "-c", 'ulimit -f 0; exec "$@"', "sh"])
    assert_no_crash(answers)
    assert answers["PreToolUse"].silent
    assert installed.fire("PreToolUse", **SECRET_WRITE).decision == "deny"


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "emptied": lambda path: path.write_text(""),
    "conflict": lambda path: path.write_text(f"{'<' * 7} ours\n{path.read_text()}"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_no_damaged_file_lets_a_call_pass_unseen(installed, damage):
    folder = installed.root / ".claude" / "hookgen"
    shared = ["*.json", "hooks/*", "hooks.bundle", "recipes/__init__.py"]
    for path in sorted({path for pattern in shared for path in folder.glob(pattern)}):
        intact = path.read_bytes()
        damage(path)
        answer = installed.fire("PreToolUse", **SECRET_WRITE)
        assert answer.status == 0, path
        assert "doctor --fix" in answer.message or answer.decision in ("deny", "ask"), path
        path.write_bytes(intact)


@pytest.mark.parametrize("name", ["recipes", "hooks"])
def test_a_missing_folder_locks_nobody_out(installed, name):
    shutil.rmtree(installed.root / ".claude" / "hookgen" / name)
    answer = run_every_hook(installed)["SessionStart"]
    assert answer.status == 0 or "doctor --fix" in answer.stderr
    assert "doctor --fix" in str(installed.fire("SessionStart", source="startup"))


def test_a_broken_configuration_leaves_the_guard_on(installed):
    installed.write({".claude/hookgen.json": '{"disable": ["guard"]'})
    answer = installed.fire("PreToolUse", **SECRET_WRITE)
    assert (answer.decision, "hookgen.json, line 1" in answer.message) == ("deny", True)
    assert installed.fire("PreToolUse", **ORDINARY).decision == "ask"


def test_fifty_hooks_at_once(installed):
    calls = [SECRET_WRITE, ORDINARY] * 25
    with ThreadPoolExecutor(50) as pool:
        answers = list(pool.map(lambda call: installed.fire("PreToolUse", **call), calls))
    assert [answer.decision for answer in answers] == ["deny", ""] * 25
    assert sorted(record["phase"] for record in installed.log()) == ["end"] * 50 + ["start"] * 50


def test_an_ordinary_call_imports_nothing_slow(project):
    handler = project.install().json(".claude/settings.json")["hooks"]["PreToolUse"][0]["hooks"][0]
    timed = project.write({"timed": f'#!/bin/sh\nexec "{HOOK_PYTHON}" -X importtime "$@"\n'})
    (timed.root / "timed").chmod(0o755)
    project.env["HOOKGEN_PYTHON"] = str(timed.root / "timed")
    stdin = json.dumps(project.payload("PreToolUse", **ORDINARY)).encode()
    env = {**project.env, "CLAUDE_PROJECT_DIR": str(project.root)}
    report = hooks.start(handler, stdin, project.root, env).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "recipes.guard.judging" in imported
    assert not imported & {"typing", "dataclasses", "pathlib", "subprocess"}
