import json
import re
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hookgen.detection import detect
from tests.support.detection import checks, detected, runs, triggered

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(new_project):
    return new_project(git=False)


def scripted(project, scripts, *members, **files):
    files |= {f"m{n}/package.json": {"scripts": one} for n, one in enumerate(members)}
    found = checks(project, {"package.json": {"scripts": scripts}, **files})
    at_top = (check["run"] for check in found.values() if "cwd" not in check)
    return [run.removeprefix("npm run ").replace(" -- ", " ") for run in at_top]


# Each runner's file, with a `test` task that runs § through another task, and its command.
RUNNERS = {
    "just test": {"justfile": 'a := "§"\n@test *more: (step "x")\n  true\nstep b:\n  {{ a }}\n'},
    "task test": {
        "Taskfile.yml": "vars: {A: '§'}\ntasks:\n  test:\n    cmds: [task: step]\n"
        "  step: {internal: true, cmd: '{{.A}}'}\n"
    },
    "mise run test": {"mise.toml": "[tasks]\n'do:it' = '§'\ntest.depends = ['do:*']\n"},
    "poe test": {"pyproject.toml": "[tool.poe.tasks]\nstep.shell = '§'\ntest = ['step']\n"},
    "make test": {
        "Makefile": "include a.mk\ntest: $(B)/step\nifdef C\n\t$(MAKE) it\nendif\n",
        "a.mk": "A = §\nB := b\n$(B)/step:\n\t@true\nit:\n\t$(A)\n",
    },
    "make tests": {"Makefile": "tests:\n\t./run.sh\n", "run.sh": "# curl\necho 'a deploy'\n§\n"},
    "just tests": {"justfile": "tests:\n  make step\n", "Makefile": "step:\n\t§\n"},
}


@pytest.mark.parametrize("run", RUNNERS)
@pytest.mark.parametrize("command", ["./suite -v", "black .", "uv sync", "fly deploy"])
def test_a_task_is_proposed_unless_it_leads_to_an_unfit_command(folder, run, command):
    files = {name: text.replace("§", command) for name, text in RUNNERS[run].items()}
    found = detected(folder, {"app.py": "", **files})
    is_fit = command == "./suite -v"
    assert {one.run for one in found.proposals} == ({run} if is_fit else set())
    assert is_fit or command in found.problems[0]


@pytest.mark.parametrize(
    "files",
    [
        {"justfile": "test name:\n  ./suite\n"},
        {"justfile": "test more='--fix':\n  ./suite {{more}}\n"},
        {"justfile": "[confirm]\ntest:\n  ./suite\n"},
        {"justfile": "import 'more.just'\ntest: elsewhere\n  ./suite\n"},
        {"Taskfile.yml": "tasks:\n  test: {prompt: Sure, cmd: ./suite}\n"},
        {"Taskfile.yml": "tasks:\n  test: {internal: true, cmd: ./suite}\n"},
        {"mise.toml": "[tasks.test]\nconfirm = 'Sure'\nrun = './suite'\n"},
        {"Makefile": "lint:\n\t-./lint all\n"},
        {"justfile": "test:\n  ./suite --check || true\n"},
        {"Makefile": ".PHONY: test\ntest := 1\n"},
        {"Makefile": "lint:\n\truff check\n", "ruff.toml": "fix = true\n"},
    ],
)
def test_a_task_that_asks_or_cannot_be_followed_is_not_proposed(folder, files):
    assert [run for run in runs(folder, {"app.py": "", **files}) if "{files}" not in run] == []


@pytest.mark.parametrize(
    "script",
    [
        "jest --watch",
        "jest --watchAll",
        "jest -u",
        "jest --updateSnapshot",
        "jest --onlyChanged",
        "vitest watch",
        "vitest --ui",
        "tsc -w",
        "nodemon --exec mocha",
        "eslint . --fix",
        "prettier --write .",
        "cypress open",
        "karma start",
        "ng test && tsc",
        "npx some-runner",
        "npm ci && mocha",
        "./gradlew test",
        "mocha && npm publish",
        "mocha && git push",
        "docker compose run test",
        'echo "Error: no test specified" && exit 1',
        " ",
    ],
)
def test_a_script_that_watches_rewrites_or_installs_is_not_proposed(folder, script):
    assert "test" not in scripted(folder, {"test": script})


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("vitest run", "test"),
        ("vitest", "test --run"),
        ("vitest && tsc", "test"),
        ("cross-env A=1 vitest --coverage", "test --run"),
        ("react-scripts test", "test --watchAll=false"),
        ("ng test", "test --watch=false"),
        ("jest --watchAll=false", "test"),
        ("jest --watchman=false", "test"),
        ("mocha -u tdd test/install.js test/deploy/", "test"),
        ("node --test test/watch.js", "test"),
        ("prettier --check . && mocha", "test"),
    ],
)
def test_a_script_that_ends_is_proposed(folder, script, expected):
    assert scripted(folder, {"test": script})[:1] == [expected]


@pytest.mark.parametrize(
    "others",
    [
        {"lint": "npm run a", "a": "yarn b", "b": "eslint --fix"},
        {"lint": "run-p lint:*", "lint:js": "eslint --fix"},
        {"lint": 'pnpm run "/^lint:.*/"', "lint:js": "eslint --fix"},
        {"lint": ["@a"], "a": "php-cs-fixer fix"},
    ],
)
def test_what_a_script_starts_counts_too(folder, others):
    assert scripted(folder, others) == []


@pytest.mark.parametrize("script", ["lerna run lint", "pnpm -r lint", "cd m1 && npm run lint"])
def test_so_do_the_scripts_of_a_workspaces_members(folder, script):
    assert scripted(folder, {"lint": script}, {"lint": "eslint"}) == ["lint"]
    assert scripted(folder, {"lint": script}, {"lint": "eslint"}, {"lint": "eslint --fix"}) == []


def test_an_unfit_script_gives_way_to_its_sibling(folder):
    scripts = {"test": "jest --watch", "test:ci": "jest", "check": "tsc"}
    assert scripted(folder, scripts) == ["check", "test:ci"]


def workspace(scripts, library_build="tsc"):
    app = {"typecheck": "tsc", "build": "vercel deploy", "test": "node --test"}
    tasks = {"typecheck": {"dependsOn": ["^build"]}, "build": {}}
    return {
        "package.json": {"scripts": scripts},
        "tsconfig.json": {"files": [], "references": []},
        "turbo.json": "// Tasks\n" + json.dumps({"tasks": tasks})[:-1] + ", }",
        "apps/web/package.json": {"scripts": app, "dependencies": {"lib": "*"}},
        "apps/web/tsconfig.json": {},
        "libs/lib/package.json": {"name": "lib", "scripts": {"build": library_build}},
        "libs/lib/tsconfig.json": {},
    }


@pytest.mark.parametrize(
    ("scripts", "run"),
    [
        ({"typecheck": "turbo run typecheck"}, "npm run typecheck -- --continue"),
        ({}, "turbo run typecheck --continue"),
    ],
)
def test_no_member_bypasses_a_task_that_turbo_runs(folder, scripts, run):
    found = checks(folder, workspace(scripts))
    types, tests = found.values()
    assert (types["run"], tests["run"], tests["cwd"]) == (run, "npm run test", "apps/web")
    assert next(iter(found)) in triggered(found, "libs/lib/data.json")


def test_two_of_turbos_tasks_both_count_though_they_share_a_command(folder):
    tasks = {"lint": {"dependsOn": ["^build"]}, "typecheck": {}}
    found = runs(folder, {**workspace({}), "turbo.json": {"tasks": tasks}})
    assert found[:2] == ["turbo run lint --continue", "turbo run typecheck --continue"]


def test_the_builds_that_turbo_runs_first_count_too(folder):
    assert not any("turbo" in run for run in runs(folder, workspace({}, "npx tsc")))


def test_nx_runs_every_project_as_affected_would_skip_committed_work(folder):
    files = {"nx.json": {"targetDefaults": {"lint": {}}}}
    found = scripted(folder, {"lint": "nx affected -t lint"}, {"lint": "eslint"}, **files)
    assert found == ["nx run-many --targets=lint"]


def test_tools_stand_in_where_the_runner_is_missing_or_stops_early(folder):
    justfile = "lint:\n  uv run black --check .\n  uv run mypy app\ntest:\n  uv run pytest unit\n"
    pyproject = '[dependency-groups]\ndev = ["mypy", "pytest", "other"]\n'
    found = checks(folder, {"justfile": justfile, "pyproject.toml": pyproject})
    assert found["just-test"]["needs"] == {"tool": "just"}
    assert found["just-test"]["env"] == {"UV_NO_SYNC": "1"}
    assert {check["backs_up"]: check["run"] for check in found.values() if "backs_up" in check} == {
        "just-lint": "uv run black --check . && uv run mypy app",
        "just-test": "uv run pytest unit",
    }
    found = checks(folder, {"pyproject.toml": pyproject.replace("other", "rust-just")})
    assert list(found) == ["just-lint", "just-lint-steps", "just-test"]


def test_the_checks_of_an_unfit_task_are_proposed_without_it(folder):
    scripts = {
        "lint": "eslint src",
        "prelint": "prettier --write .",
        "test": "mocha && npm publish",
    }
    assert scripted(folder, scripts) == ["eslint src", "mocha"]


def test_so_do_tools_that_the_task_runs_with_a_limit_on_failures(folder):
    makefile = "lint:\n\tgolangci-lint run\ntest:\n\tgo test -failfast ./...\n"
    found = checks(folder, {"Makefile": makefile, "go.mod": "", ".golangci.yml": ""})
    assert {check["backs_up"]: check["run"] for check in found.values() if "backs_up" in check} == {
        "make-lint": "golangci-lint run --max-same-issues=0 --max-issues-per-linter=0 "
        "--allow-parallel-runners",
        "make-test": "go test ./...",
    }


def test_a_task_for_one_language_does_not_replace_anothers_tool(folder):
    files = {"Makefile": "lint:\n\tgo vet ./...\n", "go.mod": "", "a.py": "", "ruff.toml": "#"}
    assert {"make lint", "ruff check --no-fix --force-exclude {files}"} < set(runs(folder, files))


@pytest.mark.parametrize(
    "file", ["package.json", "Taskfile.yml", "mise.toml", "turbo.json", "pyproject.toml"]
)
@pytest.mark.parametrize("text", ["{[", "tasks = 1\ntool = 1", '{"tasks": 1, "scripts": 1}'])
def test_a_malformed_file_is_named(folder, file, text):
    assert (
        detect(folder.write({"a.py": "", file: text}).root).problems[0].startswith(f"{file} is not")
    )


WORDS = ["test", "lint", "pretest", "npm run", "just", "make", "pnpm -r", "*", "[", "&&", "vitest"]
PIECES = st.sampled_from([*WORDS, *":=(){}$'\"#\\@^ ", "\n", "\n\t", "\n  ", "{{", "$(test)"])
TEXTS = st.lists(PIECES, max_size=25).map("".join)


@settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.dictionaries(st.sampled_from(WORDS), TEXTS | st.none() | st.lists(TEXTS)), TEXTS)
def test_any_tasks_even_circular_ones_give_only_their_own_names(folder, scripts, text):
    files = {
        "package.json": {"scripts": scripts},
        "justfile": f"test: {text}",
        "Makefile": f"lint: {text}",
    }
    for run in runs(folder, files):
        assert re.match(r"(npm run|just|make) (test|lint)\b|vitest", run)


def test_each_runner_reads_an_empty_file(folder):
    names = [
        "justfile",
        "Taskfile.yml",
        "mise.toml",
        "pyproject.toml",
        "Makefile",
        "tox.ini",
        "noxfile.py",
    ]
    files = dict.fromkeys(names, "") | {"package.json": {}, "turbo.json": {}, "nx.json": {}}
    found = detected(folder, files)
    assert (found.proposals, found.problems) == ([], [])


@pytest.mark.parametrize(
    ("makefile", "commands"),
    [
        ("A?=a\nA+=b # c\ntest: ## Runs: all\n\t@pytest $(A) \\\n\t  -q\n", ["pytest a b -q"]),
        ("define HELP\ntest: deploy\nendef\ndeploy:\n\tfly deploy\ntest: ; pytest\n", ["pytest"]),
        ("test: test\\:a | a.txt\ntest\\:a:\n\tpytest\n", ["pytest"]),
        ("test: export A=1\ntest:\n\tpytest\n", ["pytest"]),
        ("A := $(shell ls | grep 'a(b)')\ntest:\n\tpytest\n", ["pytest"]),
        ("ifdef A\ntest:\n\tpytest a\nelse\ntest:\n\tpytest b\nendif\n", ["pytest a", "pytest b"]),
    ],
)
def test_makefiles_as_people_write_them(folder, makefile, commands):
    check = detected(folder, {"a.py": "", "Makefile": makefile}).proposals[0]
    assert check.lines == ["make test", *commands]


def test_a_rule_that_does_not_parse_keeps_out_whatever_starts_it(folder):
    makefile = "test:\n\tfly deploy " + "$(" * 50
    assert scripted(folder, {"test": "make test"}, Makefile=makefile) == []


def test_reading_a_makefile_or_a_justfile_runs_nothing(folder):
    files = {
        "Makefile": "A := $(shell touch ran)\nlint:\n\t+touch ran\n",
        "justfile": "a := `touch ran`\nb := shell('touch ran')\ntest:\n  pytest {{a}}{{b}}\n",
    }
    assert runs(folder, {"a.py": "", **files}) == ["make lint", "just test"]
    assert not (folder.root / "ran").exists()


def test_an_imported_justfile_and_an_alias_are_followed(folder):
    files = {"a.py": "", "justfile": "import 'more.just'\nalias test := suite\n"}
    assert runs(folder, files | {"more.just": "suite:\n  ./suite\n"}) == ["just test"]
    assert runs(folder, files | {"more.just": "suite:\n  fly deploy\n"}) == []


def test_without_just_nothing_that_starts_it_is_proposed(folder, monkeypatch):
    files = {"justfile": "test:\n  fly deploy\n", "package.json": {"scripts": {"test": "just"}}}
    monkeypatch.setattr(shutil, "which", lambda name: None)
    found = detect(folder.write(files).root)
    assert found.proposals == []
    assert found.problems[0].startswith("justfile is not read (just is not installed)")


def test_any_change_but_prose_triggers_the_tests(folder):
    found = checks(folder, {"app.py": "", "Makefile": "test:\n\tpytest\n"})
    for path in ("bin/tool", "app/page.html.j2", "tests/data/a.csv", "uv.lock"):
        assert triggered(found, path) == ["make-test"]
    assert triggered(found, "README.md") == []


def test_a_demo_makefile_does_not_displace_ctest(folder):
    files = {"CMakeLists.txt": "enable_testing()", "a.c": "", "Makefile": "test:\n\t./demo\n"}
    assert "ctest --test-dir build --output-on-failure" in runs(folder, files)


@pytest.mark.parametrize(
    ("file", "encoding"),
    [("Makefile", "utf-8-sig"), ("Makefile", "latin-1"), ("justfile", "utf-8-sig")],
)
def test_a_task_file_saved_on_windows_reads_the_same(folder, file, encoding):
    text = "# Café\r\ntest: # été\r\n\techo é\r\n\tpytest \\\r\n\t-q\r\n"
    check = detected(folder, {"a.py": "", file: text.encode(encoding)}).proposals[0]
    assert check.lines[1:] == ["pytest -q"]
