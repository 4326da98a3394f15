import json
import re
import shutil

import pytest
import yaml

from hookgen.detection import Evidence, detect
from tests.support.detection import triggered
from tests.support.template import ROOT

LANGUAGES = json.loads((ROOT / "recipes/_languages/languages.json").read_bytes())
FORMATTERS = json.loads((ROOT / "recipes/_languages/formatters.json").read_bytes())
GROUPS = '[dependency-groups]\ndev = ["pytest>=8", "ruff", "mypy"]\n'
PYPROJECT = GROUPS + '[tool.ruff]\n[tool.mypy]\nfiles = ["a"]\n'
PACKAGE = {"scripts": {"lint": "eslint .", "test": "vitest"}, "devDependencies": {"prettier": "3"}}
GRADLE = "./gradlew --offline --quiet test"
# Files, then the languages, package managers, formatters and checks that they show.
PROJECTS = [
    (
        {"pyproject.toml": PYPROJECT, "uv.lock": ""},
        [
            "python",
            "uv",
            "ruff",
            "ruff check --no-fix --force-exclude {files}",
            "mypy",
            "pytest -q",
        ],
    ),
    (
        {"pyproject.toml": '[tool.poetry.group.dev.dependencies]\nblack = "*"\npytest = "^8"\n'},
        ["python", "poetry", "black", "poetry run pytest -q"],
    ),
    (
        {"requirements.txt": "mypy==1.0\n", "Makefile": "types:\n\tmypy --strict app\n"},
        ["python", "pip", "make types"],
    ),
    ({"app.py": "", "tests/test_app.py": "def test_a(): ...\n"}, ["python", "pytest -q"]),
    (
        {"package.json": PACKAGE, "tsconfig.json": "{}"},
        ["javascript", "npm", "prettier", "npm run lint", "tsc --noEmit", "npm run test -- --run"],
    ),
    (
        {"package.json": {"scripts": {"lint": "biome check --write"}}, "biome.json": "{}"}
        | {"bun.lock": ""},
        ["javascript", "bun", "biome", "biome lint --no-errors-on-unmatched {files}"],
    ),
    ({"go.mod": ""}, ["go", "go", "gofmt", "go vet ./...", "go test ./..."]),
    (
        {"api/go.mod": "", "api/a_test.go": "", "Makefile": "fmt:\n\tgofumpt -w .\n"},
        ["go", "go", "gofumpt", "go vet ./...", "go test ./..."],
    ),
    (
        {"Cargo.toml": "[workspace]", "crates/a/Cargo.toml": ""},
        ["rust", "cargo", "rustfmt", "cargo test --offline --workspace --no-fail-fast"],
    ),
    (
        {"pom.xml": "spotless-maven-plugin"},
        ["java", "maven", "spotless-maven", "mvn --offline --batch-mode --quiet test"],
    ),
    ({"build.gradle.kts": "", "gradlew": "", "A.java": ""}, ["java", "gradle", GRADLE]),
    (
        {"build.gradle.kts": 'kotlin("jvm")\nid("ktlint")', "gradlew": "", "A.kt": ""},
        ["kotlin", "gradle", "ktlint", GRADLE],
    ),
    (
        {"Gemfile": "", ".rubocop.yml": "", ".rspec": ""},
        [
            "ruby",
            "bundler",
            "rubocop",
            "bundle exec rubocop --force-exclusion {files}",
            "bundle exec rspec",
        ],
    ),
    (
        {"composer.json": {"require-dev": {"laravel/pint": "1"}}, "phpunit.xml": ""},
        ["php", "composer", "pint", "vendor/bin/phpunit"],
    ),
    (
        {"a.c": "", ".clang-format": "", "Makefile": "test:\n\t./t\n"},
        ["cpp", "clang-format", "make test"],
    ),
    (
        {"A.csproj": "", ".csharpierrc": ""},
        [
            "csharp",
            "nuget",
            "csharpier",
            "dotnet build --no-restore --nologo",
            "dotnet test --no-restore",
        ],
    ),
    ({"Package.swift": ".testTarget("}, ["swift", "swiftpm", "swift test"]),
    (
        {"pubspec.yaml": "  flutter_test:\n", "test/a.dart": "", "android/build.gradle": ""},
        ["dart", "pub", "dart", "dart analyze", "flutter test --no-pub"],
    ),
    ({"mix.exs": ""}, ["elixir", "mix", "mix", "mix test"]),
    ({"a.lua": "", "stylua.toml": "", ".busted": ""}, ["lua", "stylua", "busted"]),
    ({"run.sh": "", "Makefile": "fmt:\n\tshfmt -w .\n"}, ["shell", "shfmt"]),
    ({"infra/main.tf": ""}, ["terraform", "terraform", "terraform validate -no-color"]),
]


def summary(found):
    return found.languages + [one.value for one in found.findings if one.kind != "language"]


@pytest.mark.parametrize(("files", "expected"), PROJECTS)
def test_it_reads_each_language(new_project, files, expected):
    found = detect(new_project(git=False).write(files).root)
    assert summary(found) == expected
    assert {one.file for one in found.findings} <= files.keys()


def test_each_package_has_its_own_checks_and_the_root_covers_the_rest(project):
    project.write(
        {
            "package.json": {"scripts": {"test": "node --test"}},
            "pnpm-lock.yaml": "",
            "apps/[web]/package.json": PACKAGE,
            "apps/ui/package.json": {},
            "api/pyproject.toml": "[tool.pytest.ini_options]\n",
            "api/test_api.py": "",
        }
    )
    found = detect(project.root)
    checks = found.checks(found.languages)

    assert found.packages == ["api", "apps/[web]", "apps/ui"]
    assert Evidence("package manager", "pnpm", "pnpm-lock.yaml") in found.findings
    assert checks["api-pytest"] == {
        "run": "pytest -q",
        "paths": ["/api/"],
        "cost": 3,
        "cwd": "api",
        "origin": "api/pyproject.toml",
    }
    assert checks["apps-[web]-test"]["run"] == "pnpm run test --run"
    assert triggered(checks, "apps/[web]/a.ts") == ["apps-[web]-lint", "apps-[web]-test"]
    assert triggered(checks, "apps/ui/a.ts") == ["test"]
    assert triggered(checks, "README.md") == []
    assert list(found.checks(["python"])) == ["api-pytest"]


@pytest.mark.parametrize("git", [True, False])
def test_vendored_generated_and_example_files_show_nothing(new_project, git):
    project = new_project(git=git).install("format")
    strays = ["node_modules/a/package.json", "vendor/a/Cargo.toml", "out/a.rb", "lib/x/a.c"]
    strays += ["tests/fixtures/pom.xml", "examples/a/mix.exs", "a.min.js", ".github/a.sh"]
    project.write({".gitignore": "out/\n", ".gitattributes": "lib/** linguist-vendored\n"})
    found = detect(project.write(dict.fromkeys(["go.mod", *strays], "")).root)
    assert (found.languages, found.packages) == (["go"], [])


def test_stray_files_and_tool_manifests_do_not_make_a_language(project):
    project.write({f"src/m{number}.go": "" for number in range(40)})
    found = detect(project.write({"go.mod": "", "gen.py": "", "tools/package.json": "{}"}).root)
    assert (found.languages, found.packages) == (["go"], [])


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_empty_repository_gets_only_dormant_checks(tmp_path, language):
    found = detect(tmp_path)
    checks = found.checks([language])
    assert found.findings == []
    assert checks and all(check["needs"]["tool"] for check in checks.values())


@pytest.mark.parametrize(
    "saved", [lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n")]
)
def test_a_file_saved_on_windows_reads_the_same(new_project, saved):
    files = {"pyproject.toml": "[tool.black]\n" + PYPROJECT, "package.json": json.dumps(PACKAGE)}
    clean = detect(new_project("clean").write(files).root)
    other = new_project("other").write({name: saved(text) for name, text in files.items()})
    assert detect(other.root).findings == clean.findings


def test_init_names_a_manifest_that_it_cannot_read(project):
    project.write({"web/package.json": '{\n"scripts": {"test": "jest",}}'})
    done = project.hookgen("init", "--yes", "--dry-run")
    assert re.search(r"web/package.json is not JSON \(.*line 2", done.stdout + done.stderr, re.S)


def test_a_deleted_file_that_git_still_tracks_is_not_read(project):
    project.write({"go.mod": "", "package.json": PACKAGE}).commit()
    (project.root / "package.json").unlink()
    found = detect(project.root)
    assert (found.languages, found.problems) == (["go"], [])


def test_a_language_that_a_fork_adds_is_detected(project, tmp_path):
    tables = tmp_path / "fork/recipes/_languages"
    shutil.copytree(ROOT / "recipes", tables.parent)
    test = {"run": "gleam test", "cost": 3, "usual": True, "needs": {"files": ["gleam.toml"]}}
    gleam = {"title": "Gleam", "files": ["*.gleam"], "markers": {"gleam.toml": ""}}
    gleam |= {"formatters": [], "checks": {"gleam-test": test}}
    (tables / "languages.json").write_text(json.dumps(LANGUAGES | {"gleam": gleam}))
    assert list(detect(project.root, tmp_path / "fork").checks(["gleam"])) == ["gleam-test"]
    found = detect(project.write({"gleam.toml": ""}).root, tmp_path / "fork")
    assert summary(found) == ["gleam", "gleam test"]


def test_the_knowledge_is_consistent():
    folder = ROOT / "recipes/_languages"
    assert yaml.safe_load((folder / "languages.json").read_text()) == LANGUAGES
    for language in LANGUAGES.values():
        assert set(language["formatters"]) <= FORMATTERS.keys()
        assert "command" in FORMATTERS[language["formatters"][0]]
        for check in language["checks"].values():
            assert not re.search(r"\s--(fix|write|watch)\b|npx|install", check["run"])
    for entry in FORMATTERS.values():
        assert ("install" in entry) == ("command" in entry)
        assert all(map(re.compile, [*entry["signs"].values(), *entry.get("hints", {}).values()]))
