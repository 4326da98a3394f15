"""Checks that come from a project's CI."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hookgen.detection import detect, nox, statements, tox, tree
from tests.support.detection import checks, runs, triggered

WORKFLOW = ".github/workflows/ci.yml"
PYTHON = {"pyproject.toml": "[tool.ruff]\n[tool.mypy]\n", "src/app.py": ""}


@pytest.fixture
def folder(new_project):
    return new_project(git=False)


def workflow(*steps, on="pull_request", **job):
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    return {
        WORKFLOW: {"on": on, "jobs": {"ci": {"runs-on": "ubuntu-latest", "steps": steps, **job}}}
    }


@pytest.mark.parametrize(
    "command",
    [
        "cargo clippy --all-targets -- -D warnings",
        "biome ci .",
        "uv run --frozen mypy src tests",
        "python -W error -m pytest -m 'not slow' tests/unit",
        "coverage run -m pytest",
        "RUSTDOCFLAGS=-Dwarnings cargo doc --no-deps",
        "go test -race $(go list ./... | grep -v tools)",
        'test -z "$(gofmt -l .)"',
        "git ls-files '*.sh' | xargs shellcheck",
        'if [ -n "$(gofmt -l .)" ]; then exit 1; fi',
        "pnpm vitest --coverage",
        "bundle exec rspec spec/unit",
    ],
)
def test_a_step_is_taken_word_for_word(folder, command):
    assert runs(folder, workflow("npm ci", command)) == [command]


@pytest.mark.parametrize(
    ("step", "run"),
    [
        ("uvx ruff@0.9 check src", "ruff check src"),
        ("npx --yes @biomejs/biome ci", "biome ci"),
        ("uv run --python 3.9 --with x pytest -x", "pytest -x"),
        ("pytest 2>&1 | tee log.txt", "pytest"),
        ("pytest --junitxml=${{ runner.temp }}/a.xml tests", "pytest tests"),
        ("pip install . && pytest \\\n  -q\necho done", "pytest -q"),
        ("diff <(gofmt -d .) /dev/null", "bash -c 'diff <(gofmt -d .) /dev/null'"),
    ],
)
def test_what_only_serves_ci_is_dropped(folder, step, run):
    assert runs(folder, workflow(step)) == [run]


@pytest.mark.parametrize(
    "step",
    [
        "pip install pytest mypy",
        "npm publish",
        "ruff check --fix",
        "black .",
        "ruff check || true",
        "mypy --version",
        "python scripts/release.py mypy",
        "rm -rf build",
        "for name in a b; do ./reset $name; pytest $name; done",
        "cargo +nightly fmt --check",
        "pytest ${{ steps.pick.outputs.files }}",
        "pytest $FROM_AN_EARLIER_STEP",
        "docker run app pytest",
        {"run": "pytest", "continue-on-error": True},
        {"run": "pytest", "if": "runner.os == 'Windows'"},
        {"run": "pytest", "working-directory": "downloaded"},
    ],
)
def test_other_steps_are_left_out(folder, step):
    assert runs(folder, workflow(step)) == []


@pytest.mark.parametrize("on", ["release", {"push": {"tags": ["v*"]}}, {"schedule": []}])
def test_so_are_workflows_that_no_change_starts(folder, on):
    assert runs(folder, workflow("pytest", on=on)) == []


def test_folders_variables_and_the_matrix_are_kept(folder):
    env = {"TZ": "UTC", "FORCE_COLOR": "1", "UV_PYTHON": "3.9"}
    step = {"run": "pytest", "working-directory": "${{ matrix.part }}", "env": env}
    matrix = {"part": ["api", "jobs"], "python": ["3.9", "3.10"]}
    files = workflow(step, "(cd api && mypy .)\nruff check", strategy={"matrix": matrix})
    found = checks(folder, {"api/a.py": "", "jobs/a.py": "", **files})
    assert {name: check.get("cwd") for name, check in found.items()} == {
        "api-pytest": "api", "api-mypy": "api", "ruff": None, "jobs-pytest": "jobs",
    }  # fmt: skip
    assert found["api-pytest"]["env"] == {"TZ": "UTC"}
    assert triggered(found, "jobs/run") == ["api-pytest", "api-mypy", "ruff", "jobs-pytest"]


def test_local_workflows_and_actions_are_followed(folder):
    action = {"runs": {"steps": [{"run": "mypy ${{ inputs.what }}"}]}}
    steps = [{"uses": "./ci", "with": {"what": "${{ inputs.what }}"}}, {"uses": "psf/black@stable"}]
    files = {
        WORKFLOW: {"on": "push", "jobs": {"a": {"uses": "./ci/b.yml", "with": {"what": "ci"}}}},
        "ci/b.yml": {"on": "workflow_call", "jobs": {"b": {"steps": steps}}},
        "ci/action.yml": action,
    }
    assert runs(folder, files) == ["mypy ci", "black --check --diff ."]


def test_a_job_that_checks_out_another_project_gives_no_check(folder):
    checkout = {"uses": "actions/checkout@v6", "with": {"repository": "other/project"}}
    assert runs(folder, workflow(checkout, "pytest")) == []
    checkout["with"]["path"] = "beside"
    assert runs(folder, workflow(checkout, "pytest")) == ["pytest"]


def test_an_action_keeps_its_settings_file(folder):
    action = {"uses": "crate-ci/typos@v1", "with": {"config": "ci/typos.toml"}}
    assert runs(folder, workflow(action)) == ["typos --config ci/typos.toml"]


def test_the_table_adds_only_tests_to_what_ci_runs(folder):
    files = {**PYTHON, "pytest.ini": "[pytest]", **workflow("ruff check src")}
    assert runs(folder, files) == ["ruff check src", "pytest -q"]


def test_a_tool_that_ci_runs_in_an_unfit_way_comes_from_the_table(folder):
    found = runs(folder, {**PYTHON, **workflow("ruff check --fix", "pytest")})
    assert found == ["pytest", "ruff check --no-fix --force-exclude {files}"]


def test_no_tool_is_both_proposed_and_said_not_to_be(folder):
    files = {**PYTHON, "uv.lock": "version = 1", "Makefile": "lint:\n\truff check src\n"}
    found = detect(folder.write(files).root)
    assert [proposal.run for proposal in found.proposals] == ["make lint"]
    assert [note.split()[0] for note in found.problems] == ["mypy"]


def test_a_task_is_taken_whole_unless_it_also_does_something_else(folder):
    makefile = "P ?= ./...\nsetup:\n\tgo mod tidy\nvet:\n\tgo vet $(P)\ntest:\n\t@go test $(P)\n"
    found = runs(folder, {"Makefile": makefile, **workflow("make vet", "make setup test")})
    assert found == ["make vet", "go test ./..."]


@pytest.mark.parametrize("step", ["make test || true", "make setup test ONLY=unit", "just test"])
def test_a_task_is_not_taken_apart_where_that_changes_its_meaning(folder, step):
    files = {
        "Makefile": "setup:\n\tpip install .\ntest:\n\tpytest $(ONLY)\n",
        "justfile": "[confirm]\ntest:\n  pytest\n",
    }
    assert runs(folder, files | workflow(step)) == []


def test_turbo_is_backed_up_by_a_run_that_goes_on_after_a_failure(folder):
    files = {
        "package.json": {"scripts": {"lint": "turbo run lint"}},
        "web/package.json": {"scripts": {"lint": "eslint"}},
    }
    found = checks(folder, files | workflow("pnpm lint"))
    assert [check["run"] for check in found.values()] == ["pnpm lint", "turbo run lint --continue"]


def test_golangci_lint_is_backed_up_by_a_run_that_hides_no_finding(folder):
    stand_in = checks(folder, workflow("golangci-lint run"))["golangci-lint-steps"]
    assert stand_in["backs_up"] == "golangci-lint"
    assert {"--max-same-issues=0", "--allow-parallel-runners"} < set(stand_in["run"].split())


def test_a_task_that_builds_runs_alone(folder):
    scripts = {"pretest": "rimraf dist && tsc", "test": "mocha", "lint": "eslint ."}
    found = checks(
        folder, {"package.json": {"scripts": scripts}, **workflow("npm test", "npm run lint")}
    )
    assert [name for name, check in found.items() if check.get("alone")] == ["test"]


def test_a_repeat_that_only_reports_otherwise_is_one_check(folder):
    steps = workflow("pytest tests", "python -m pytest -v --cov=app tests/", "pytest docs")
    assert runs(folder, steps) == ["pytest tests", "pytest docs"]


TOX_INI = """
[tox]
envlist = py{311,312}, style
[base]
flags = -ra
[testenv]
commands =
    {envpython} -m pytest {[base]flags} --basetemp={envtmpdir} \\
        {posargs:tests}
    docs: sphinx-build . out
    style: flake8 {toxinidir}/src
[testenv:{types,typing}]
changedir = src
commands = mypy .
    - pylint .
"""
TOX_FACTORS = """
[tox]
env_list = 3.1{0-5}-tests, typing-{mypy,ty}
[testenv]
commands =
    tests: pytest
    mypy: mypy src
    ty: ty check
"""
TOX_TOML = """
[tool.tox]
env_list = ["3.12", "types"]
env_run_base.commands = [["pytest", {replace = "posargs", default = ["a b"], extend = true}]]
env.types.commands = [["mypy"]]
"""
NOXFILE = """
FOLDERS = ["src", "tests"]
@nox.session(python=["3.12"])
def tests(session):
    session.install(".")
    session.run("pytest", f"--junitxml={out}", *(session.posargs or ["tests"]))
@nox.session(name="style", default=False)
def lint(session):
    session.run("flake8", *FOLDERS)
    if session.posargs:
        session.run("pylint")
"""


@pytest.mark.parametrize(
    ("files", "step", "expected"),
    [
        ({"tox.ini": TOX_INI}, "tox", ["python -m pytest -ra tests", "flake8 ./src"]),
        (
            {"tox.ini": TOX_INI},
            "uvx tox run -e py,typing -- a",
            ["python -m pytest -ra a", "mypy ."],
        ),
        ({"tox.ini": TOX_INI}, "python -m tox -e ${{ env.X }}", ["python -m pytest -ra tests"]),
        ({"tox.ini": TOX_FACTORS}, "tox -f typing", ["mypy src", "ty check", "pytest -q"]),
        ({"tox.ini": TOX_FACTORS}, "tox -e ${PYTHON}-tests", ["pytest"]),
        ({"pyproject.toml": TOX_TOML}, "tox", ["pytest 'a b'", "mypy"]),
        ({"noxfile.py": NOXFILE}, "nox", ["pytest tests"]),
        (
            {"noxfile.py": NOXFILE},
            "pipx run nox -s style tests-3.12",
            ["flake8 src tests", "pytest tests"],
        ),
    ],
)
def test_tox_and_nox_give_their_commands_without_their_installs(folder, files, step, expected):
    assert runs(folder, {"src/a.py": "", **files, **workflow(step)}) == expected


@pytest.mark.parametrize(
    ("files", "step"),
    [
        ({}, "cd tests && pytest"),
        ({"tox.ini": "[testenv]\nchangedir = tests\ncommands = pytest\n"}, "tox"),
        ({"noxfile.py": NOXFILE.replace('install(".")', 'chdir("tests")')}, "nox"),
    ],
)
@pytest.mark.parametrize("package", ["", "api/"])
def test_tests_that_run_in_a_subfolder_cover_their_whole_package(folder, files, step, package):
    files = {"setup.py": "", "src/a.py": "", "tests/test_a.py": "", **files}
    step = {"run": step, "working-directory": package}
    found = checks(folder, {package + name: text for name, text in files.items()} | workflow(step))
    (name,) = triggered(found, f"{package}src/a.py")
    assert found[name]["cwd"] == f"{package}tests"
    assert triggered(found, "other/b.py") == ([] if package else [name])


GITLAB = """
include: [{local: /ci/lint.yml}]
variables: {TZ: UTC}
.python: &python
  before_script: [pip install ., cd api]
.steps: {script: [mypy .]}
test: {<<: *python, script: [pytest -q]}
types: {extends: .python, script: [!reference [.steps, script]]}
maybe: {script: pylint api, allow_failure: true}
live: {script: pytest live, services: [postgres]}
ship: {script: pytest smoke, environment: production}
"""


def test_gitlab(folder):
    files = {".gitlab-ci.yml": GITLAB, "ci/lint.yml": "lint: {script: flake8}", "api/a.py": ""}
    found = detect(folder.write(files).root)
    assert [(item.folder, item.run, bool(item.caution)) for item in found.proposals] == [
        ("", "flake8", False),
        ("api", "pytest -q", False),
        ("api", "mypy .", False),
        ("", "pytest live", True),
    ]


def test_prose_triggers_only_the_checks_that_read_it(folder):
    found = checks(folder, workflow("prettier --check .", "eslint .", "jest"))
    assert triggered(found, "docs/guide.md") == ["prettier"]


@pytest.mark.parametrize("file", [WORKFLOW, ".gitlab-ci.yml", "tox.ini", "noxfile.py"])
def test_a_malformed_file_is_named(folder, file):
    found = detect(folder.write({"a.py": "", file: "{[\n"}).root)
    assert found.problems[0].startswith(f"{file} is not valid")


@pytest.mark.parametrize("file", [".gitlab-ci.yml", "tox.ini", "noxfile.py"])
def test_a_file_saved_on_windows_reads_the_same(new_project, file):
    files = {".gitlab-ci.yml": "a:\n  script: |\n    tox\n    nox -s style\n", "src/a.py": ""}
    files |= {"tox.ini": TOX_INI, "noxfile.py": NOXFILE}
    clean = runs(new_project("clean", git=False), files)
    files[file] = "\ufeff" + files[file].replace("\n", "\r\n")
    assert runs(new_project("saved", git=False), files) == clean
    assert len(clean) == 3


PIECES = [
    "[testenv]",
    "[testenv:a]",
    "commands =",
    "pytest",
    "{posargs}",
    "cd",
    "export",
    "a:",
    "||",
]
TEXTS = st.lists(st.sampled_from([*PIECES, *"{}[](),=$'\"!&| \n\\", "\n "]), max_size=20).map(
    "".join
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(TEXTS)
@example("!")
def test_any_text_is_read_or_refused_as_malformed(text):
    for statement in statements.split(text, "", {}):
        assert statement.lines
    for read in (tox.ini, nox.sessions):
        try:
            tasks = read(f"[testenv]\ncommands = {text}" if read is tox.ini else text)
        except tree.MALFORMED:
            continue
        assert all(isinstance(line, str) for task in tasks.values() for line in task.commands)
