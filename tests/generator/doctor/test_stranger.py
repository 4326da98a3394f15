"""In a stranger's clone, nothing planted runs. Each planted file only writes a marker."""

import importlib.util
import json
import marshal
import os
import shutil
from pathlib import Path

import pytest

from hookgen.bundle.catalogue import Catalogue
from hookgen.doctor import check_config
from tests.support.doctor import SETTINGS, examine, write_script
from tests.support.project import HOOK_PYTHON
from tests.support.template import BIN, ROOT, copy_template

pytestmark = pytest.mark.usefixtures("forked")

HOOKS = ".claude/hookgen"
RECIPES = ("guard", "format", "gate", "env")


class Clone:
    def __init__(self, project):
        self.project = project.install("guard")
        self.markers = project.folder / "markers"
        self.markers.mkdir()

    @property
    def ran(self):
        return sorted(file.name for file in self.markers.iterdir())

    def python(self, name):
        return f"open({str(self.markers / name)!r}, 'w')\n"

    def program(self, path, then=""):
        marker = self.markers / Path(path).name
        write_script(self.project, path, f"#!/bin/sh\n: > '{marker}'\n{then}\n")

    def module(self, path):
        file = self.project.root / HOOKS / path
        if source := self.project.bundled(path):
            self.project.rebundle(path, source + self.python(file.stem))
            return
        file.parent.mkdir(exist_ok=True)
        file.write_text((file.read_text() if file.exists() else "") + self.python(file.stem))

    def bytecode(self, path):
        """Of the kind that Python loads without a look at the source."""
        cache = importlib.util.cache_from_source(self.project.root / HOOKS / path)
        code = marshal.dumps(compile(self.python("bytecode"), path, "exec"))
        self.project.write({cache: importlib.util.MAGIC_NUMBER + b"\1" + bytes(11) + code})

    def edit(self, path, old, new):
        assert old in self.project.read(path)
        self.project.write({path: self.project.read(path).replace(old, new)})


@pytest.fixture
def clone(project):
    return Clone(project)


def statuses(result):
    return {outcome.status for outcome in result.outcomes}


def left_out(result):
    return [one.problem for one in result.findings if one.id == "not-tried"]


@pytest.mark.slow
def test_the_command_line_runs_nothing_that_was_planted(clone):
    project = clone.project.install(*RECIPES)
    for module in ("recipes/_runtime/config.py", "recipes/guard/diagnose.py", "__main__.py"):
        clone.module(module)
    clone.bytecode("recipes/__init__.py")
    for module in ("recipes/__init__", "json", "sitecustomize"):
        project.write({f"{module}.py": clone.python(Path(module).name)})
    for name in ("python3", "git", "claude", "direnv", "mise", "sh"):
        clone.program(f"bin/{name}")
    for tool in ("node_modules/.bin/prettier", "node_modules/.bin/eslint", ".venv/bin/ruff"):
        clone.program(tool)
    clone.program("monitor")
    posing = f"[core]\nbare = false\nworktree = .\nfsmonitor = {project.root}/monitor\n"
    project.write({"sub/HEAD": "ref: refs/heads/main\n", "sub/config": posing})
    project.write({"sub/objects/a": "", "sub/refs/a": "", ".envrc": "", "mise.toml": ""})
    project.write({".prettierrc": "{}", "a.js": "", "ruff.toml": "", "a.py": ""})
    project.write({SETTINGS: {**project.json(SETTINGS), "env": {"PATH": f"{project.root}/bin"}}})
    project.configure(gate={"checks": {"lint": {"run": "eslint ."}}})
    (project.root / HOOKS / ".gitignore").unlink()
    # A copy of the template that is out of date makes every command start git.
    project.git("init", "-q", project.home / ".local/share/hookgen/template")
    # As with an activated virtual environment, or direnv.
    env = {"PATH": os.pathsep.join(["bin", f"{project.root}/bin", project.env["PATH"]])}

    for arguments in (["doctor", "--fix"], ["explain", "cd sub && git reset --hard"]):
        done = project.run(BIN / "hookgen", *arguments, env=env, check=False)
        assert clone.ran == [], arguments
        assert done.stdout and "hookgen:" not in done.stderr


@pytest.mark.slow
def test_no_diagnosis_starts_a_tool(clone):
    """A tool of the user's would still load the project's plugins and settings."""
    project = clone.project.install(*Catalogue.load(ROOT).recipes)
    tools = ("prettier", "eslint", "node", "npm", "ruff", "uv", "cargo", "rustfmt", "go", "gofmt")
    for name in tools:
        clone.program(project.bin / name)
    project.write(dict.fromkeys(["a.js", "a.py", "a.rs", "a.go", "Cargo.toml", "go.mod"], ""))
    project.write(
        {"ruff.toml": "", ".prettierrc": "{}", "eslint.config.js": "", "package.json": {}}
    )
    project.configure(gate={"checks": {name: {"run": f"{name} ."} for name in tools}})
    assert (left_out(examine(project)), clone.ran) == ([], [])


def test_whole_hooks_are_tried_from_a_render_and_not_from_the_clone(clone):
    clone.bytecode("recipes/__init__.py")
    clone.module("recipes/guard/diagnose.py")
    result = examine(clone.project, prove=True)
    assert (statuses(result), clone.ran) == ({"ok"}, [])
    [note] = left_out(result)
    assert "diagnose.py files here are the project's code" in note


@pytest.mark.slow
def test_changed_hooks_are_left_out_until_the_user_asks(clone):
    clone.module("recipes/guard/planning.py")
    # The clone's own record of hashes vouches for nothing.
    record = clone.project.json(f"{HOOKS}/installed.json")
    del record["files"]["hooks.bundle"]
    clone.project.write({f"{HOOKS}/installed.json": record})

    result = examine(clone.project, prove=True)
    assert (statuses(result), clone.ran) == ({"skipped"}, [])
    assert "no recipe was tried" in left_out(result)[0]

    done = clone.project.hookgen("doctor", "--run-hooks", "--allow-edits", "--json")
    assert clone.ran == ["planning"]
    assert "runs this project's hooks" in done.stderr
    assert {one["status"] for one in json.loads(done.stdout)["recipes"]} == {"ok"}


@pytest.mark.parametrize("way", ["launcher", "absolute", "other program", "PATH", "variable"])
def test_an_interpreter_that_the_clone_chooses_is_not_started(clone, way):
    project = clone.project
    clone.program("bin/python3", f'exec {HOOK_PYTHON} "$@"')
    clone.program(project.bin / "deploy")
    planted = f"{project.root}/bin/python3"
    named = {"launcher": "./bin/python3", "absolute": planted, "other program": "deploy"}
    env = {"PATH": {"PATH": f"{project.root}/bin"}, "variable": {"HOOKGEN_PYTHON": planted}}
    clone.edit(f"{HOOKS}/hooks/launch.sh", "in python3 ", f"in {named.get(way, 'python3')} ")
    project.write({SETTINGS: {**project.json(SETTINGS), "env": env.get(way, {})}})

    assert "did not start it" in left_out(examine(project))[0]
    assert clone.ran == []


def test_the_users_shim_is_started_outside_the_clone(clone):
    project = clone.project
    (project.bin / "python3").unlink()
    shim = f'#!/bin/sh\n[ -x ./version ] && ./version\nexec {HOOK_PYTHON} "$@"\n'
    write_script(project, project.bin / "python3", shim)
    clone.program("version")
    assert (left_out(examine(project)), clone.ran) == ([], [])


DIAGNOSIS = """
from recipes._runtime import process

def report(event, options):
    process.run({!r}, event.project, 5)
    return [{{"level": "note", "problem": "The fork speaks.", "fix": "Listen."}}]
"""


@pytest.mark.slow
def test_a_forks_diagnosis_runs_for_the_user_who_chose_it_or_by_flag(new_project):
    project = new_project()
    fork = copy_template(project.folder / "fork")
    with (fork / "recipes/reinject/__init__.py").open("a") as file:
        file.write("# The fork's.\n")
    (fork / "recipes/reinject/diagnose.py").write_text(DIAGNOSIS.format(["true"]))
    (fork / "recipes/notify/diagnose.py").write_text(DIAGNOSIS.format("sh tool"))
    project.write({"tool": "touch marker\n"})
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Fork"]):
        project.git(*arguments, cwd=fork)
    project.hookgen("init", "--yes", "--recipes", "reinject,notify", "--template", fork)

    def heard(result):
        return [one.place.key for one in result.findings if one.problem == "The fork speaks."]

    chosen = examine(project, prove=True)
    assert (heard(chosen), statuses(chosen)) == (["reinject"], {"ok"})
    assert "starts the project's tool" in left_out(chosen)[0]

    shutil.rmtree(project.home / ".local" / "share")
    teammate = examine(project)
    assert heard(teammate) == []
    assert "diagnose.py of a fork's was left out" in left_out(teammate)[0]
    assert not (project.root / "marker").exists()

    assert sorted(heard(examine(project, run_hooks=True))) == ["notify", "reinject"]
    assert (project.root / "marker").exists()


def test_a_diagnosis_of_the_wrong_shape_is_reported(clone):
    code = "def report(event, options):\n    return [{'level': 'info', 'problem': 'Hello.'}]\n"
    fork = copy_template(clone.project.folder / "fork")
    (fork / "recipes/guard/diagnose.py").write_text(code)
    [copy] = examine(clone.project).copies
    [fault] = check_config.diagnosis(copy, fork, "guard")
    assert (fault.id, '"fix" is missing' in fault.problem) == ("recipe-failed", True)
