"""The project's own checks passed before `init`, so they must pass after it."""

import sys

import pytest

from hookgen.bundle.catalogue import Catalogue
from tests.support.template import ROOT
from tests.support.tools import need

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("forked")]
EVERY_RECIPE = ",".join(Catalogue.load(ROOT).recipes)
PYTHON = {
    "pyproject.toml": (
        "[tool.black]\nline-length = 60\n\n[tool.ruff]\nline-length = 60\n\n"
        '[tool.ruff.lint]\nselect = ["ALL"]\nignore = ["CPY", "INP", "D203", "D213", "COM"]\n\n'
        '[tool.ruff.format]\nquote-style = "preserve"\nindent-style = "tab"\n'
    ),
    "test_shop.py": '"""Tests."""\n',
    ".gitignore": ".*_cache/\n",
}


def passes_before_and_after(project, commands, *init):
    def check():
        project.commit()
        for command in commands:
            tracked = project.git("ls-files", "*.py").split()
            words = [w for word in command[1:] for w in (tracked if word == "*.py" else [word])]
            project.run(need(command[0]), *words)
        assert project.git("status", "--porcelain") == ""

    check()
    project.hookgen("init", "--yes", "--recipes", EVERY_RECIPE, *init)
    check()


def test_python_tools(project):
    project.write(PYTHON)
    commands = [
        ["ruff", "check", "."],
        ["ruff", "format", "."],
        ["ruff", "check", "--config", "pyproject.toml", "."],
        ["black", "."],
        ["flake8"],
        # pre-commit names each file, which overrides most kinds of exclusion.
        ["ruff", "check", "--fix", "*.py"],
        ["ruff", "format", "*.py"],
        ["black", "*.py"],
    ]
    passes_before_and_after(project, commands)
    assert project.run(sys.executable, "-m", "pytest", "--co", check=False).returncode == 5


@pytest.mark.parametrize(
    "files",
    [
        {".prettierrc": "proseWrap: always\nprintWidth: 88\n"},
        {".prettierrc": "useTabs: true\nprintWidth: 120\nsingleQuote: true\nproseWrap: never\n"},
        {".prettierrc": "{}\n", ".editorconfig": "root = true\n[*]\nindent_size = 4\n"},
    ],
)
def test_prettier(project, files):
    project.link("node", need("node"))
    passes_before_and_after(project.write(files), [["prettier", "--check", "."]])


@pytest.mark.parametrize(
    "config",
    ["{}\n", '{ "formatter": { "indentStyle": "space", "indentWidth": 4, "lineWidth": 120 } }\n'],
)
def test_biome(project, config):
    project.link("node", need("node"))
    passes_before_and_after(project.write({"biome.json": config}), [["biome", "ci", "."]])


def test_deno(project):
    passes_before_and_after(project.write({"deno.json": "{}\n"}), [["deno", "fmt", "--check"]])


@pytest.mark.parametrize("command", [["codespell"], ["bandit", "-ll", "-q", "-r"]], ids=str)
def test_the_generated_folder_passes(project, command):
    project.install(*EVERY_RECIPE.split(","))
    # Codespell passes over a hidden folder unless, as under pre-commit, its files are named.
    files = [
        name for name in project.snapshot() if command == ["codespell"] or name.endswith(".py")
    ]
    project.run(need(command[0]), *command[1:], *files)
