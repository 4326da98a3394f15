"""Which formatter a repository's files call for."""

import json
import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from recipes._languages import TABLES, KnownTool
from recipes._runtime import Event
from recipes._tools.source import Source
from recipes.format import pre_commit, scope, work
from tests.support.template import ROOT

RUFF_LINT = "[tool.ruff]\nline-length = 100\n[tool.ruff.lint]\nselect = ['E']\n"
PRETTIER = '{"devDependencies": {"prettier": "^3.0.0"}}'
NO_FORMAT = '{\n  "formatter": {\n    "enabled": false\n  }\n}'
GOLANGCI_1 = "linters:\n  enable:\n    - gofumpt\n"
GOLANGCI_2 = 'version: "2"\nformatters:\n  # Ours\n  enable:\n    - gofumpt\n'
MSBUILD = '<PackageReference Include="CSharpier.MsBuild" />'
NOT_CSS = '{\n  "css": {\n    "formatter": {"enabled": false}\n  }\n}'


def chosen(root, files, name):
    for path, text in {name: "", **files}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
    event = Event("PostToolUse", {"cwd": str(root)})
    return work.choose(Source(str(root / name), str(root), event), {"formatters": {}})


@pytest.mark.parametrize(
    ("files", "name", "expected"),
    [
        ({"pyproject.toml": RUFF_LINT}, "a.py", "ruff"),
        ({"pyproject.toml": RUFF_LINT + "[tool.black]\n"}, "a.py", "black"),
        ({"pyproject.toml": "\ufeff[tool.black]\r\n"}, "a.py", "black"),
        ({"pyproject.toml": RUFF_LINT, "requirements-dev.txt": "black==24\n"}, "a.py", "black"),
        ({"pyproject.toml": RUFF_LINT + '[tool.isort]\nprofile = "black"\n'}, "a.py", "ruff"),
        ({"pyproject.toml": "[tool.black]\n", "Makefile": "f:\n\truff format\n"}, "a.py", "ruff"),
        ({"pyproject.toml": "[tool.black]\n", "api/ruff.toml": ""}, "api/a.py", "ruff"),
        ({"ruff.toml": "", "api/pyproject.toml": "[tool.black]\n"}, "api/x/a.py", "black"),
        ({"ruff.toml": "", "api/pyproject.toml": "[project]\n"}, "api/a.pyi", "ruff"),
        ({".github/actions/style/action.yml": "run: ruff format --check"}, "a.py", "ruff"),
        ({"ruff.toml": "", ".style.yapf": ""}, "a.py", None),
        ({"pyproject.toml": "[project]\ndependencies = ['blackjack']\n"}, "a.py", None),
        ({"package.json": PRETTIER}, "a.md", "prettier"),
        ({"package.json": PRETTIER, "biome.json": "{}"}, "a.ts", "biome"),
        ({"package.json": PRETTIER, "biome.json": "{}"}, "a.md", "prettier"),
        ({"package.json": PRETTIER, "biome.json": NO_FORMAT}, "a.ts", "prettier"),
        ({"biome.json": NOT_CSS}, "a.ts", "biome"),
        ({"biome.json": '{"linter": {}, "formatter": {"enabled": false}}'}, "a.ts", None),
        ({"biome.json": "{}", "web/package.json": PRETTIER}, "web/a.ts", "prettier"),
        ({"web/.prettierrc": ""}, "api/a.json", None),
        ({"package.json": '{"devDependencies": {"standard": "17"}}'}, "a.js", None),
        ({".prettierrc": ""}, "Cargo.toml", None),
        ({"pom.xml": "spotless-maven-plugin googleJavaFormat"}, "A.java", "spotless-maven"),
        ({"build.gradle.kts": "spotless { ktlint() }"}, "A.kt", "spotless-gradle"),
        ({".rubocop.yml": "", ".standard.yml": ""}, "a.rb", "standardrb"),
        ({".config/dotnet-tools.json": '"csharpier"'}, "A.cs", "csharpier"),
        ({".editorconfig": "csharp_indent_braces = false"}, "A.cs", "dotnet-format"),
        ({".php-cs-fixer.dist.php": ""}, "a.php", "php-cs-fixer"),
        ({".swift-format": "{}"}, "a.swift", "swift-format"),
        ({"CMakeLists.txt": ""}, "a.c", None),
        ({"package.json": PRETTIER, "oxfmt.config.ts": ""}, "a.ts", "oxfmt"),
        ({"package.json": '{"devDependencies": {"oxfmt": "0"}}'}, "a.md", "oxfmt"),
        ({"package.json": PRETTIER, ".biome.json": "{}"}, "a.ts", "biome"),
        ({"package.json": '{"scripts": {"fmt": "vp fmt"}}', ".prettierignore": ""}, "a.ts", None),
        ({"go.mod": "", "Makefile": "fmt:\n\tgofumpt -w .\n"}, "a.go", "gofumpt"),
        ({"api/go.mod": "", ".golangci.yml": GOLANGCI_1}, "api/a.go", "gofumpt"),
        ({"api/go.mod": "", ".golangci.yml": GOLANGCI_2}, "api/a.go", "golangci-lint"),
        ({"go.mod": "", ".golangci.yml": "linters:\n  enable: [govet]\n"}, "a.go", "gofmt"),
        ({"pom.xml": "spring-javaformat", "Makefile": "google-java-format"}, "A.java", None),
        ({"build.gradle": "id 'io.spring.javaformat'"}, "A.java", None),
        ({"build.gradle.kts": "ktfmt { kotlinLangStyle() }"}, "A.kt", "ktfmt"),
        ({"build.gradle.kts": "ktfmt {\n  maxWidth.set(80)\n}"}, "A.kt", None),
        ({"Directory.Build.props": MSBUILD, "t/.editorconfig": "dotnet_a"}, "t/A.cs", "csharpier"),
        ({"A.csproj": MSBUILD}, "A.cs", "csharpier"),
        ({".swift-format": "{}", "Old/.swift-format-ignore": "*\n"}, "Old/a.swift", None),
        ({"pint.json": "{}"}, "app/A.php", "pint"),
        ({"pint.json": "{}"}, "resources/views/a.blade.php", None),
        ({"pint.json": "{}"}, "bootstrap/cache/a.php", None),
        ({"pint.json": "{}"}, "_ide_helper_models.php", None),
        ({".terraform-version": ""}, "tests/a.tftest.hcl", "terraform"),
        ({".terraform-version": ""}, "terragrunt.hcl", None),
        ({"buf.yaml": ""}, "a.proto", "buf"),
        ({"flake.nix": "formatter = pkgs.nixfmt-tree;"}, "a.nix", "nixfmt"),
        ({"flake.nix": "formatter = pkgs.alejandra;"}, "a.nix", None),
        ({"build.zig": ""}, "src/a.zig", "zig"),
        ({".scalafmt.conf": ""}, "src/A.scala", "scalafmt"),
        ({"build.sbt": ""}, "src/A.scala", None),
        ({}, "a.go", "gofmt"),
        *(({}, f"a.{suffix}", None) for suffix in ("py", "js", "sh", "c", "lua", "rb", "kt", "cs")),
    ],
)
def test_only_the_repositorys_signs_choose_a_formatter(tmp_path, files, name, expected):
    formatter = chosen(tmp_path, files, name)
    assert (formatter and formatter.name) == expected


def test_swift_itself_stands_in_for_swift_format(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "swift").touch(0o755)
    formatter = chosen(tmp_path, {".swift-format": "{}"}, "a.swift")
    argv = formatter.argv(["a.swift"], str(tmp_path))
    assert argv == [str(tmp_path / "swift"), "format", "--assume-filename", "a.swift"]


def test_standardrb_fixes_all_that_its_check_would_reject(tmp_path):
    command = chosen(tmp_path, {".standard.yml": ""}, "a.rb").entry.command
    assert "--fix" in command and "--only" not in command


def test_a_prettier_plugin_that_removes_imports_waits_for_stop(tmp_path):
    settings = {".prettierrc": '{"plugins": ["prettier-plugin-organize-imports"]}'}
    assert chosen(tmp_path, settings, "a.ts").at_stop


def test_a_build_wrapper_is_used_only_once_it_has_its_download(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    address = "distributionUrl=https\\://example.org/gradle-8.5-bin.zip\n"
    files = {"build.gradle": "spotless", "gradle/wrapper/gradle-wrapper.properties": address}
    (tmp_path / "gradlew").touch(0o755)
    assert chosen(tmp_path, files, "A.java").program == []
    (tmp_path / ".gradle/wrapper/dists/gradle-8.5-bin").mkdir(parents=True)
    assert chosen(tmp_path, files, "A.java").program == [str(tmp_path / "gradlew")]


@given(st.lists(st.text(st.characters(max_codepoint=0xD7FF))), st.sampled_from([", ", ", # ]\n"]))
def test_settings_are_read_as_toml_writes_them(values, separator):
    listed = separator.join(json.dumps(value) for value in values)
    text = f'exclude = "no"\n[t]\n# exclude = "no"\na = "exclude = \'no\'"\nexclude = [{listed}]\n'
    assert scope.setting(text + '[u]\nonly = "no"\n', "exclude", "t") == values
    assert scope.setting(text + '[u]\nonly = "no"\n', "only", "t") == []


def test_the_manual_lists_every_formatter():
    manual = (ROOT / "docs/format.md").read_text()
    assert set(TABLES.formatters) <= set(re.findall(r"`([\w-]+)`", manual))


@pytest.mark.parametrize("table", ["formatters", "linters"])
def test_a_table_has_only_keys_that_its_record_declares(table):
    declared = {*vars(KnownTool), *KnownTool.__annotations__}
    for row in json.loads((ROOT / f"recipes/_languages/{table}.json").read_text()).values():
        assert set(row) <= declared


@pytest.mark.parametrize(
    ("command", "formatted"),
    [
        ("eslint . && prettier -c src test", ["src/a.ts", "src/a.md"]),
        ('prettier --write "{src,lib}/**/*.{ts,js}"', ["src/a.ts"]),
        ("prettier -l ./src/ README.md '!**/*.md'", ["src/a.ts"]),
        ("prettier --ignore-path src --check *.md", ["README.md"]),
        ("prettier -c src; prettier -c a.ts", ["src/a.ts", "src/a.md", "a.ts"]),
        ("prettier --check .", None),
        ("prettier -c src && prettier --config .prettierrc --write", None),
        ("prettier -c src && prettier $FILES", None),
        ("prettier -c '**/*.+(ts|md)'", None),
        ("echo prettier is nice", None),
    ],
)
def test_the_paths_in_the_projects_own_command_limit_a_formatter(tmp_path, command, formatted):
    names = ["src/a.ts", "src/a.md", "a.ts", "README.md"]
    package = {"scripts": {"lint": command}, "devDependencies": {"prettier": "3"}}
    files = {**dict.fromkeys(names, ""), "package.json": json.dumps(package, indent=2)}
    assert [name for name in names if chosen(tmp_path, files, name)] == (formatted or names)


def test_a_pre_commit_hook_covers_what_a_narrower_command_leaves_out(tmp_path):
    files = {"src/a.py": "", "tox.ini": "deps = ruff\ncommands = ruff format --check src\n"}
    assert not chosen(tmp_path, files, "docs/conf.py")
    assert chosen(tmp_path, {".pre-commit-config.yaml": "- id: ruff-format\n"}, "docs/conf.py")


def test_a_new_formatter_keeps_to_the_paths_of_the_one_that_it_replaces(tmp_path):
    scripts = {"scripts": {"lint": "prettier -c src"}}
    files = {"src/a.ts": "", ".oxfmtrc.json": "{}", "package.json": json.dumps(scripts, indent=2)}
    assert not chosen(tmp_path, files, "tool.json")
    assert chosen(tmp_path, files, "src/a.json") and chosen(tmp_path, files, "a.ts")
    assert chosen(tmp_path, {"Makefile": "f:\n\toxfmt .\n"}, "tool.json")


HOOKS = "repos:\n- repo: a\n  hooks:\n  - id: ruff-check\n    exclude: ^src/\n  - id: ruff-format\n"
LOCAL = "repos:\n  - repo: local\n    hooks:\n      - name: a\n        entry: uv run ruff format\n"


@pytest.mark.parametrize(
    "config",
    [
        f"exclude: ^old/  # not ours\n{HOOKS}",
        f"{HOOKS}files: '^src/'\n",
        f"\ufeff{HOOKS}    exclude: ^old/\n".replace("\n", "\r\n"),
        f'{HOOKS}# Ours\n\n    files: "^src/.*\\\\.py$"\n  - id: other\n    files: ^old/\n',
        f"{HOOKS}    exclude: | # x\n      (?x)^(\n        # a\n        old/.*| # b\n      )$\n",
        f"{HOOKS}    exclude:\n      (?x)^(docs/|\n      old/)\n",
        f"{HOOKS}    files: ^docs/\n  - id: ruff-format\n    files: ^src/\n",
        f"{HOOKS}    files: ^docs/\n  -\n    id: ruff-format\n    files: ^src/\n",
        f"x-old: &old ^old/\n{HOOKS}    exclude: *old\n",
        f"{LOCAL}        exclude: >-\n          ^old/\n",
    ],
)
def test_the_files_and_exclude_of_pre_commit_limit_a_formatter(tmp_path, config):
    files = {".pre-commit-config.yaml": config}
    assert [name for name in ("old/a.py", "src/a.py") if chosen(tmp_path, files, name)] == [
        "src/a.py"
    ]


@pytest.mark.parametrize("hook", ["    exclude: (\n", "  - {id: ruff-format, exclude: ^old/}\n"])
def test_a_pre_commit_exclusion_that_cannot_be_read_leaves_the_file_alone(tmp_path, hook):
    assert not chosen(tmp_path, {".pre-commit-config.yaml": HOOKS + hook}, "old/a.py")


def test_pre_commit_does_not_limit_a_formatter_that_it_does_not_run(tmp_path):
    files = {".pre-commit-config.yaml": f"exclude: ^web/\n{HOOKS}", "web/.prettierrc": ""}
    assert chosen(tmp_path, files, "web/a.ts")


PIECES = st.lists(st.sampled_from(["^a", "b/", r"\.py$", "(a|b)", "'", '"', "[#:]"]), max_size=2)
LIMITS = st.dictionaries(st.sampled_from(["files", "exclude"]), PIECES.map("".join))
HOOK = st.builds(dict, LIMITS, id=st.sampled_from(["black", "blacken-docs"]))


@given(LIMITS, st.lists(HOOK, max_size=3), st.sampled_from([2, 4]))
def test_pre_commit_is_read_as_a_yaml_parser_reads_it(top, hooks, indent):
    config = yaml.safe_dump({**top, "repos": [{"repo": "a", "hooks": hooks}]}, indent=indent)

    def takes(limits, path):
        is_excluded = re.search(limits.get("exclude", "^$"), path)
        return re.search(limits.get("files", ""), path) and not is_excluded

    own = [hook for hook in hooks if hook["id"] == "black"]
    for path in ("a.py", "b/'.js", 'c"#'):
        is_taken = takes(top, path) and any(takes(hook, path) for hook in own)
        assert pre_commit.excludes(config, "black", path) == (bool(own) and not is_taken)


@given(st.text("ab/.*{},!$\\[]'\" -", max_size=30))
def test_no_other_command_takes_a_file_from_one_that_covers_all(tmp_path_factory, line):
    files = {".prettierrc": "", "Makefile": f"prettier {line}\nprettier -c .\n"}
    assert chosen(tmp_path_factory.mktemp("any"), files, "a.ts")


@pytest.mark.parametrize(
    ("header", "is_generated"),
    [
        ("# Code generated by sqlc. DO NOT EDIT.\n", True),
        ("#!/usr/bin/env python\n# Autogenerated file\n", True),
        ("# Licence\n" * 9 + "# This file was automatically generated.\n", True),
        ("# Licence\n" * 9 + "// <auto-generated />\n", True),
        ("# Licence\n" * 9 + "# Auto-generated by protoc\n", True),
        ("# Settings\n" * 9 + "# Not every option is in this\n# autogenerated file.\n", False),
        ("import os\n" * 9 + "# Skip the auto-generated ids.\n", False),
    ],
)
def test_a_file_is_generated_if_a_comment_says_so_of_the_file(tmp_path, header, is_generated):
    (tmp_path / "a.py").write_text(header + "a = 1\n")
    source = Source(str(tmp_path / "a.py"), str(tmp_path), Event("Stop", {"cwd": str(tmp_path)}))
    assert source.load() != is_generated
