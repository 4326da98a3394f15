"""The real linters, through the generated hook."""

import re

import pytest

from recipes._languages import TABLES
from tests.support.formatting import edit, provide, script
from tests.support.template import ROOT

PYTHON = ("py", "print(old)\n", "unused = 1\nimport os\n", "print(new)\n", "F821")
JS = (
    "js",
    "debugger;\n",
    'import a from "a";\nconst b = 1;\n',
    "export const c = 1 === NaN;\n",
    "NaN",
)
ESLINT = "module.exports = [{rules: {'no-debugger': 2, 'use-isnan': 1, 'no-unused-vars': 2}}];\n"
JOBS = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n"
# Program: its settings, a file type, then text with an old finding, with something unused and
# with a new finding, and a word of that finding.
LINTERS = {
    "ruff": ({"ruff.toml": 'fix = true\n[lint]\nselect = ["F"]\n'}, *PYTHON),
    "flake8": ({".flake8": "[flake8]\nselect = F\n"}, *PYTHON),
    "oxlint": ({".oxlintrc.json": "{}"}, *JS),
    "biome": ({"biome.json": "{}"}, *JS),
    "deno": ({"deno.json": "{}"}, *JS),
    "eslint": ({"eslint.config.cjs": ESLINT}, *JS),
    "shellcheck": ({}, "sh", "#!/bin/sh\necho $1\n", "unused=1\n", "cd a\n", "SC2164"),
    "rubocop": (
        {".rubocop.yml": "AllCops: {DisabledByDefault: true}\nLint: {Enabled: true}\n"},
        *("rb", "binding.pry\n", "unused = 1\n", "p({ a: 1, a: 2 })\n", "DuplicateHashKey"),
    ),
    "actionlint": (
        {"Makefile": "lint:\n\tactionlint\n"},
        *("yml", JOBS + "      - run: ${{ old }}\n", "", "      - run: ${{ new }}\n", '"new"'),
    ),
}
# Program: settings that exclude the folder `old`.
EXCLUDING = {
    "ruff": {"ruff.toml": 'extend-exclude = ["old"]\n'},
    "flake8": {".flake8": "[flake8]\nexclude = old/*\n"},
    "oxlint": {".oxlintrc.json": {"ignorePatterns": ["old"]}},
    "biome": {"biome.json": {"files": {"includes": ["**", "!old"]}}},
    "deno": {"deno.json": {"lint": {"exclude": ["old"]}}},
    "eslint": {"eslint.config.cjs": ESLINT.replace("[{", "[{ignores: ['old']}, {")},
}


def cases(table):
    """ruff reads stdin, and oxlint works on a copy."""
    quick = ("ruff", "oxlint")
    return [pytest.param(name, marks=() if name in quick else pytest.mark.slow) for name in table]


def equip(project, program, settings):
    project.configure(disable=["format"], lint={"slow": ["eslint", "rubocop"]})
    return provide(project, program, "node").write(settings)


@pytest.mark.parametrize("program", cases(LINTERS))
def test_only_the_new_finding_is_told_and_no_file_changes(bare, program):
    settings, suffix, old, unused, new, word = LINTERS[program]
    name = f".github/workflows/a.{suffix}" if suffix == "yml" else f"[id]/-a, b 中.{suffix}"
    before = equip(bare, program, settings).write({name: old}).snapshot()
    text = old + unused + new

    answer = edit(bare, name, text)

    heading, finding = answer.context.splitlines()
    assert heading.startswith(program) and not answer.message
    assert finding.startswith(f"{name}:{text.count(chr(10))}: ") and word in finding
    assert bare.snapshot() == {**before, name: text.encode()}


@pytest.mark.slow
@pytest.mark.parametrize("program", EXCLUDING)
def test_a_file_that_the_linter_excludes_gets_no_word(bare, program):
    _, suffix, _, _, new, _ = LINTERS[program]
    assert edit(equip(bare, program, EXCLUDING[program]), f"old/a.{suffix}", new).silent


@pytest.mark.slow
def test_the_earlier_text_is_judged_by_the_settings_of_its_place(bare):
    override = {"files": ["src/**"], "rules": {"no-console": "error"}}
    settings = {"extends": ["./config/base.json"], "overrides": [override]}
    old = "console.log(1 == f());\n"
    files = {".oxlintrc.json": settings, "config/base.json": {"rules": {"eqeqeq": "error"}}}
    equip(bare, "oxlint", {**files, "src/a.js": old})

    assert edit(bare, "src/a.js", "f();\n" + old).silent
    assert len(edit(bare, "src/b.js", old).context.splitlines()) == 3


@pytest.mark.slow
def test_a_slow_linter_runs_only_when_asked(bare):
    script(bare.bin / "eslint", 'echo "$4:1:1: wrong"')
    assert edit(bare.write({"eslint.config.js": ""}), "a.js", "a;\n").silent
    assert "wrong" in edit(bare.configure(lint={"slow": ["eslint"]}), "b.js", "a;\n").context


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({}, "a.py"),
        ({"biome.json": {"linter": {"enabled": False}}}, "a.js"),
        ({".gitignore": "out/\n", "ruff.toml": ""}, "out/a.py"),
        ({"ruff.toml": ""}, "a_pb2.py"),
        ({"ruff.toml": ""}, "vendor/a.py"),
    ],
)
def test_no_linter_runs_where_the_project_has_none(bare, files, name):
    bare.configure(disable=["format"], lint={"exclude": ["vendor/"]})
    for program in ("ruff", "biome"):
        script(bare.bin / program, "exit 1")
    assert edit(bare.write(files), name, "a\n").silent


@pytest.mark.slow
def test_shellcheck_gets_the_flags_of_the_projects_own_command(bare):
    equip(bare, "shellcheck", {"Makefile": "lint:\n\tshellcheck -S warning -e SC2164 *.sh\n"})
    assert edit(bare, "deploy", "#!/bin/sh\necho $1\ncd a\n").silent
    assert "SC3010" in edit(bare, "deploy", "#!/bin/sh\n[[ -e a ]]\n").context


def test_the_manual_lists_every_linter():
    manual = (ROOT / "docs/format.md").read_text()
    assert set(TABLES.linters) <= set(re.findall(r"`([\w-]+)`", manual))
