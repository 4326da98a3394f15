"""What detection proposes, run by the gate with the real runners and tools."""

import pytest

from tests.support.detection import checks
from tests.support.formatting import provide, turn

pytestmark = pytest.mark.ci_only
SUITE = "grep -q good app.py"
GOOD, BAD = "export const a: number = 1;\n", 'export const a: number = "";\n'


def gated(project, files, *programs):
    provide(project, "node", *programs).write(files).install("gate")
    project.configure(gate={"usual": False, "checks": checks(project, {})}).commit()
    return project


def results(project):
    steps = project.log()[-1]["recipes"]
    return {check["name"]: check["result"] for step in steps for check in step.get("checks", ())}


@pytest.mark.parametrize(
    ("runner", "files"),
    [
        ("just", {"justfile": f"test:\n  {SUITE}\n"}),
        ("task", {"Taskfile.yml": f"version: '3'\ntasks:\n  test: {SUITE}\n"}),
        ("mise", {"mise.toml": f"[tools]\nzig = '0.1'\n[tasks]\ntest = '{SUITE}'\n"}),
        ("poe", {"pyproject.toml": f"[tool.poe.tasks]\ntest = '{SUITE}'\n"}),
        ("make", {"Makefile": f"test:\n\t{SUITE}\n"}),
    ],
)
def test_each_runner_passes_good_work_and_sends_bad_work_back(project, runner, files):
    project.env |= {"MISE_TRUSTED_CONFIG_PATHS": str(project.root), "MISE_OFFLINE": "1"}
    gated(project, {"app.py": "good = 1\n", **files}, runner)
    assert turn(project, {"app.py": "good = 2\n"}).silent
    assert results(project) == {f"{runner}-test": "passed"}
    assert turn(project, {"app.py": "bad = 1\n"}).context


@pytest.mark.parametrize("programs", [["ty", "just"], ["ty"]])
def test_neither_an_old_failure_nor_a_missing_runner_hides_a_new_fault(project, programs):
    files = {"justfile": "lint:\n  ! echo docs --check\n  ty check\n", "ty.toml": "#", "app.py": ""}
    gated(project, files, *programs)
    assert not turn(project, {"app.py": "a: int = 1\n"}).context
    assert "invalid-assignment" in turn(project, {"app.py": "a: int = ''\n"}).context


@pytest.mark.parametrize(
    ("tool", "files", "name", "good", "bad"),
    [
        ("pyrefly", {"pyrefly.toml": "#"}, "a.py", "a: int = 1\n", "a: int = ''\n"),
        (
            "oxlint",
            {"package.json": {}, ".oxlintrc.json": {"rules": {"no-eval": "error"}}},
            "a b.js",
            "export const a = 1;\n",
            "eval('1');\n",
        ),
        (
            "bun",
            {
                "package.json": {},
                "a.test.ts": 'import {test} from "bun:test"; import "./a"; test("a", () => {})',
            },
            "a.ts",
            GOOD,
            "throw 1;\n",
        ),
        (
            "tsc",
            {
                "package.json": {"scripts": {"typecheck": "tsc --noEmit"}},
                "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.app.json"}]},
                "tsconfig.app.json": {
                    "include": ["*.ts"],
                    "compilerOptions": {"noEmit": True, "lib": ["es5"]},
                },
            },
            "a.ts",
            GOOD,
            BAD,
        ),
    ],
)
def test_each_tool(project, tool, files, name, good, bad):
    gated(project, {name: good, **files}, tool)
    assert turn(project, {name: good + "\n"}).silent
    assert list(results(project).values()) == ["passed"]
    assert turn(project, {name: bad}).context


@pytest.mark.parametrize("program", ["pre-commit", "prek"])
def test_commit_hooks_fix_and_judge_only_the_turns_files(project, monkeypatch, program):
    hooks = [
        {"id": "a", "name": "a", "language": "pygrep", "entry": "FIXME", "types": ["python"]},
        {
            "id": "b",
            "name": "b",
            "language": "system",
            "entry": "sed -i s/colour/color/",
            "types": ["python"],
        },
    ]
    files = {".pre-commit-config.yaml": {"repos": [{"repo": "local", "hooks": hooks}]}}
    monkeypatch.setenv("PATH", project.env["PATH"])
    gated(project, {**files, "old.py": "# FIXME\n"}, program)
    assert not turn(project, {"new.py": "# colour\n"}).context
    assert project.read("new.py") == "# color\n"
    assert "new.py" in turn(project, {"new.py": "# FIXME\n"}).context


def test_turbo_rebuilds_a_library_before_it_checks_the_app(project):
    options = {"declaration": True, "outDir": "dist", "lib": ["es5"], "types": []}
    library = {
        "name": "lib",
        "version": "1.0.0",
        "types": "dist/a.d.ts",
        "scripts": {"build": "tsc"},
    }
    app = {"name": "app", "dependencies": {"lib": "*"}, "scripts": {"typecheck": "tsc --noEmit"}}
    top = {"name": "top", "packageManager": "npm@10.0.0", "workspaces": ["lib", "app"]}
    tasks = {"build": {"outputs": ["dist/**"]}, "typecheck": {"dependsOn": ["^build"]}}
    files = {
        ".gitignore": "dist\nnode_modules\n.turbo\n",
        "package.json": {**top, "scripts": {"typecheck": "turbo run typecheck"}},
        "turbo.json": {"tasks": tasks},
        "lib/package.json": library,
        "lib/a.ts": GOOD,
        "app/package.json": app,
        "app/b.ts": 'export { a } from "lib";\n',
        **{
            f"{one}/tsconfig.json": {"include": ["*.ts"], "compilerOptions": options}
            for one in ("lib", "app")
        },
    }
    provide(project, "node", "npm").write(files).run("npm", "install", "--offline", "--no-audit")
    gated(project, {}, "turbo", "tsc")
    assert turn(project, {"lib/a.ts": GOOD + "// A remark.\n"}).silent
    assert "TS2305" in turn(project, {"lib/a.ts": GOOD.replace(" a:", " b:")}).context


def test_golangci_lints_cache_does_not_make_a_new_finding_look_old(project):
    code = "package a\n\nfunc unused() {} //nolint:unused\n"
    files = {"go.mod": "module a\n\ngo 1.21\n", ".golangci.yml": 'version: "2"\n', "a.go": code}
    gated(project, files, "go", "golangci-lint")
    project.run("golangci-lint", "run", "--allow-parallel-runners")
    assert "unused" in turn(project, {"a.go": code.replace(" //nolint:unused", "")}).context
