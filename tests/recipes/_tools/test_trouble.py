"""A tool's own trouble against a fault in the code, from what real tools print."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._runtime.text import plain
from recipes._tools import trouble
from tests.support.formatting import provide

SOURCES = {"a.js": "a = 1;\n", "a.py": "a = 1\n"}


def judged(project, command):
    done = project.run("sh", "-c", f"{command} 2>&1", check=False)
    assert done.returncode, done.stdout
    return trouble.of(command, done.returncode, plain(done.stdout.encode()))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "files", "kind", "named"),
    [
        ("prettier --check a.js", {".prettierrc": '{"a": ['}, "broken", ".prettierrc"),
        ("prettier --check a.js", {".prettierrc": '{"tabWidth": "x"}'}, "broken", None),
        ("prettier --check a.js", {".prettierrc": '{"plugins": ["x"]}'}, "broken", None),
        ("ruff check .", {"ruff.toml": "nonsense = 1\n"}, "broken", "ruff.toml"),
        ("biome lint .", {"biome.json": '{"x": 1}'}, "broken", "biome.json"),
        ("black --check .", {"pyproject.toml": "[tool.black\n"}, "broken", "pyproject.toml"),
        ("oxlint", {".oxlintrc.json": '{"a'}, "broken", ".oxlintrc.json"),
        ("oxfmt --check", {".oxfmtrc.json": '{"a'}, "broken", None),
        ("tofu validate", {"main.tf": 'module "a" {\n source = "./b"\n}\n'}, "missing", None),
        ("tofu validate", {"main.tf": 'resource "aws_vpc" "a" {}\n'}, "missing", None),
        ("prettier --check a.js", {"a.js": "const (\n"}, None, None),
        ("ruff check .", {"a.py": "raise OSError('Invalid configuration', b)\n"}, None, None),
        ("tofu validate", {"main.tf": "a = {\n"}, None, None),
    ],
)
def test_real_tools(project, command, files, kind, named):
    provide(project, shlex.split(command)[0], "node").write({**SOURCES, **files})
    found = judged(project, command)
    assert (found and found.kind) == kind
    assert not named or named in found.files


@pytest.mark.parametrize(
    ("command", "is_missing"),
    [
        ("no-such-tool --check", True),
        ("cd . && ./bin/no-such-tool", True),
        ("bash -c no-such-tool", True),
        ("python3 -m no_such_module", True),
        ("make no-such-target", True),
        ("sh test.sh", False),
        ("bash test.sh", False),
        ("make test", False),
    ],
)
def test_only_a_program_that_the_command_names_is_missing(project, command, is_missing):
    project.write({"test.sh": "pytset -q\n", "Makefile": "test:\n\tsh test.sh\n"})
    found = judged(project, command)
    assert (found and found.kind) == ("missing" if is_missing else None)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("[ERROR] Fatal error compiling: error: release version 21 not supported", "broken"),
        ("Exception in thread main java.lang.UnsupportedClassVersionError: Main", "broken"),
        ("Sdk.targets(266,5): error NETSDK1004: Assets file 'project.assets.json'", "missing"),
        (
            "sh: 1: tsc: not found\n WARN  Local package.json exists, but node_modules missing",
            "missing",
        ),
        ("psych.rb:455:in `parse': (/a/.standard.yml): did not find expected node", "broken"),
        ("psych.rb:455:in `parse': (/a/config/en.yml): did not find expected node", None),
        ("E   ValueError: Invalid configuration\n1 failed", None),
        ("A.java:3: error: cannot find symbol", None),
    ],
)
def test_what_larger_toolchains_print(text, kind):
    found = trouble.of("build", 1, text)
    assert (found and found.kind) == kind


@given(st.binary())
def test_any_output_becomes_printable_text(printed):
    text = plain(printed)
    assert not {"\x1b", "\r", "\0"} & set(text)
    assert "\n" not in trouble.of("tool", 127, text).cause
