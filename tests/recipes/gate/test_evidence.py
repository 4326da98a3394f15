"""A pass means that the check ran, on the tree that Claude changed."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.support.checks import noted, runs
from tests.support.tools import need

IMPORTS = {"run": "python -c 'import shop.sums; assert shop.sums.TOTAL == 1'"}
# What setuptools installs for a package that is not in a folder of its own.
FINDER = """import sys
from importlib.machinery import PathFinder
MAPPING = {{'shop': '{root}/src/shop'}}
class Finder:
    def find_spec(name, path=None, target=None):
        if name.startswith('shop'):
            return PathFinder.find_spec(name, [MAPPING['shop'] + ('' if path else '/..')])
sys.meta_path.append(Finder)
"""
INSTALLS = {
    "path": {"shop.pth": "{root}/src\n"},
    "finder": {"a.pth": "import __editable___shop_finder\n", "__editable___shop_finder.py": FINDER},
    "copy": {
        "shop/__init__.py": "",
        "shop/sums.py": "TOTAL = 1\n",
        "shop-1.dist-info/direct_url.json": '{{"dir_info": {{}}, "url": "file://{root}"}}',
    },
}

pytestmark = pytest.mark.slow


def install_package(project, files):
    project.run(os.path.realpath(sys.executable), "-m", "venv", "--without-pip", ".venv")
    (site,) = project.root.glob(".venv/lib/*/site-packages")
    project.write({site / name: text.format(root=project.root) for name, text in files.items()})
    project.write({"src/shop/__init__.py": "", "src/shop/sums.py": "TOTAL = 1\n"})
    project.write({".gitignore": ".venv\n_version.py\n"})


@pytest.mark.parametrize("kind", INSTALLS)
def test_a_worktree_with_the_main_environment_imports_its_own_code(project, gate, kind):
    install_package(project, INSTALLS[kind])
    gate.checks(tests=IMPORTS)
    tree = gate.worktree()
    assert gate.turn_in(tree, {"src/shop/sums.py": "TOTAL = 1  # one\n"}).silent
    assert "AssertionError" in gate.turn_in(tree, {"src/shop/sums.py": "TOTAL = 2\n"}).context
    assert "No module named" in gate.turn_in(tree, {"src/shop/sums.py": None}).context


def test_a_module_that_only_the_main_worktree_has_generated_is_borrowed(project, gate):
    install_package(project, INSTALLS["path"])
    project.write({"src/shop/__init__.py": "import shop._version\n", "src/shop/_version.py": ""})
    gate.checks(tests=IMPORTS)
    tree = gate.worktree()
    assert gate.turn_in(tree, {"app.py": "1"}).silent
    assert gate.turn_in(tree, {"src/shop/sums.py": "TOTAL = 2\n"}).context


@pytest.mark.parametrize("kind", INSTALLS)
def test_the_baseline_imports_the_copys_code_and_leaves_the_environment_alone(project, gate, kind):
    install_package(project, INSTALLS[kind])
    writes = 'test -z "$UV_NO_SYNC" || date >> .venv/pyvenv.cfg; '
    gate.checks(tests={"run": writes + IMPORTS["run"]})
    before = project.snapshot(project.root / ".venv")
    answer = gate.turn({"src/shop/sums.py": "TOTAL = 2\n"})
    assert "AssertionError" in answer.context and not answer.message
    assert project.snapshot(project.root / ".venv") == before


@pytest.mark.ci_only
def test_a_tool_that_skips_a_hidden_worktree_is_not_run(project, gate):
    project.link("pyrefly", need("pyrefly"))
    project.write({"pyproject.toml": "[tool.pyrefly]\n"})
    project.write({"src/a.py": "", "tests/test_a.py": ""})
    gate.checks(types={"run": "pyrefly check"})
    answer = gate.turn_in(gate.worktree(".claude/worktrees/fix"), {"tests/test_a.py": "A = 1\n"})
    assert not answer.context and "could not run" in answer.message
    assert gate.logged() == {"types": "not-run"}


@pytest.mark.parametrize(
    ("said", "result"),
    [("No tests found", "no-tests"), ("No files matching the pattern were found", "not-run")],
)
def test_finding_nothing_is_a_failure_only_if_claude_caused_it(project, gate, said, result):
    gate.checks(tests={"run": f"test -f app.py || {{ echo {said}; exit 1; }}"})
    assert said in gate.turn_in(project.root, {"app.py": None}).context
    project.commit()
    assert not gate.turn({"other.py": "1"}).context and gate.logged() == {"tests": result}


def test_a_typo_in_a_script_is_claudes_and_a_tool_that_was_missing_is_not(project, gate):
    project.write({"Makefile": "test:\n\tsh run.sh\n", "run.sh": "no-such-linter a\n"})
    gate.checks(tests={"run": "make test"})
    answer = gate.turn({"run.sh": "no-such-linter a b\n"})
    assert not answer.context and "could not run" in answer.message
    assert gate.turn({"app.py": "1"}).silent and gate.logged() == {"tests": "not-run"}
    assert project.log()[-1]["recipes"][-1]["rule"] == "check-not-run"

    assert gate.turn({"run.sh": "true\n"}).silent
    project.commit()
    assert "ture: not found" in gate.turn({"run.sh": "ture\n"}).context
    assert gate.turn({"run.sh": "true\n", "Makefile": "test:\n\t/bin/sh run.sh\n"}).silent
    assert "/bni/sh" in gate.turn({"Makefile": "test:\n\t/bni/sh run.sh\n"}).context
    assert "No rule to make" in gate.turn({"Makefile": "tests:\n\ttrue\n"}).context


def test_an_edit_that_git_was_told_to_overlook_is_checked(project, gate):
    gate.checks(tests={"run": "grep good app.py"})
    project.git("update-index", "--skip-worktree", "app.py")
    assert gate.turn({"app.py": "good too\n"}).silent
    assert gate.turn({"app.py": "bad\n"}).context


def test_what_a_check_leaves_behind_is_not_the_turns_work(project, gate):
    writes = {"run": "date +%N > report.xml; grep good app.py", "paths": ["*.py"]}
    gate.checks(tests=writes, xml=noted("xml", paths=["*.xml"]))
    assert gate.turn({"app.py": "bad\n"}).context
    assert gate.again({"app.py": "good too\n"}).silent
    assert runs(project) == []
    assert gate.turn({"report.xml": "mine"}).silent and runs(project) == ["xml"]


@pytest.mark.parametrize("in_a_worktree", [False, True])
def test_a_workspaces_links_lead_to_the_tree_that_is_checked(project, gate, in_a_worktree):
    project.write({"lib/index.js": "good\n", "app/index.js": "", ".gitignore": "node_modules\n"})
    project.write({"node_modules/.pnpm/a/index.js": "", "app/node_modules/@shop/.keep": ""})
    (project.root / "node_modules/a").symlink_to(".pnpm/a")
    (project.root / "app/node_modules/@shop/lib").symlink_to("../../../lib")
    run = "cat ../node_modules/a/index.js && grep good node_modules/@shop/lib/index.js"
    gate.checks(tests={"run": run, "cwd": "app"})
    tree = gate.worktree(".claude/worktrees/a") if in_a_worktree else project.root
    assert gate.turn_in(tree, {"lib/index.js": "good too\n"}).silent
    answer = gate.turn_in(tree, {"lib/index.js": "bad\n"})
    assert answer.context and not answer.message


def test_a_check_at_a_worktrees_top_borrows_its_packages_environments(project, gate):
    project.write({".gitignore": "node_modules\n", "web/a.js": "", "web/node_modules/a/a.js": ""})
    gate.checks(tests={"run": "cat web/node_modules/a/a.js"})
    assert gate.turn_in(gate.worktree(), {"web/a.js": "1"}).silent


@pytest.fixture
def typescript(project):
    for name in ("node", "npm", "tsc", "turbo"):
        project.link(name, Path(need(name)).resolve())
    project.env.update(TURBO_TELEMETRY_DISABLED="1", npm_config_update_notifier="false")
    return project.write({".gitignore": "node_modules\ndist\n.turbo\n"})


SMALL = {"lib": ["es5"], "types": [], "skipLibCheck": True}


@pytest.mark.ci_only
@pytest.mark.parametrize("run", ["tsc --noEmit", "npm run types"])
def test_a_tsconfig_with_only_references_is_followed(typescript, gate, run):
    files = {
        "package.json": {"scripts": {"types": "tsc --noEmit"}},
        "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.app.json"}]},
        "tsconfig.app.json": {"compilerOptions": SMALL, "include": ["src"]},
    }
    typescript.write(files)
    gate.checks(types={"run": run})
    assert gate.turn({"src/a.ts": "export const a: number = 1\n"}).silent
    assert "TS2322" in gate.turn({"src/a.ts": "export const a: number = ''\n"}).context


@pytest.mark.ci_only
@pytest.mark.parametrize("turbo", [True, False])
def test_a_package_is_not_checked_against_an_old_build_of_another(typescript, gate, turbo):
    build = {"compilerOptions": {**SMALL, "declaration": True, "outDir": "dist"}, "files": ["i.ts"]}
    files = {
        "package.json": {"name": "all", "workspaces": ["a", "b"], "packageManager": "npm@10.0.0"},
        "a/package.json": {"name": "a", "types": "dist/i.d.ts", "scripts": {"build": "tsc"}},
        "a/i.ts": "export const total = 1\n",
        "b/package.json": {"name": "b", "dependencies": {"a": "*"}},
        "b/i.ts": "export { total } from 'a'\n",
    }
    typescript.write({**files, "a/tsconfig.json": build, "b/tsconfig.json": build})
    if turbo:
        tasks = {"build": {"dependsOn": ["^build"], "outputs": ["dist/**"]}}
        typescript.write({"turbo.json": json.dumps({"tasks": tasks})})
    typescript.run("npm", "install", "--offline", "--no-audit")
    typescript.run("tsc", cwd="a")
    gate.checks(types={"run": "tsc --noEmit", "cwd": "b", "paths": ["a/", "b/"]})
    assert gate.turn({"b/i.ts": "export { total as sum } from 'a'\n"}).silent

    answer = gate.turn({"a/i.ts": "export const renamed = 1\n"})
    assert "TS2305" in answer.context if turbo else "older than a/i.ts" in answer.message
    assert gate.logged() == {"types": "failed" if turbo else "not-run"}
