import json
import os
import re
import subprocess
import sys

import pytest

from tests.support.lifecycle import SMALL


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["init", "--help"], ["list"]])
def test_quick_answers_do_not_import_copier(project, arguments):
    done = project.run(sys.executable, "-X", "importtime", "-m", "hookgen", *arguments)
    assert done.stdout
    assert not re.search(r"\| +copier$", done.stderr, re.MULTILINE)


@pytest.mark.parametrize("arguments", [["--version"], ["list", "--json"], ["list"]])
def test_a_reader_that_has_gone_gets_no_complaint(project, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "hookgen", *arguments],
        cwd=project.root,
        env=project.env,
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_wrong_usage_exits_2(project):
    assert project.hookgen("frobnicate", check=False).returncode == 2


def test_list_shows_the_catalogue_and_what_is_installed(project):
    project.hookgen("init", "--yes", *SMALL)
    recipes = json.loads(project.hookgen("list", "--json").stdout)["recipes"]
    defaults = {recipe["name"] for recipe in recipes if recipe["default"]}
    assert (
        {"notify", "format", "guard", "reinject", "gate"} <= defaults < {r["name"] for r in recipes}
    )
    assert [recipe["name"] for recipe in recipes if recipe["installed"]] == ["reinject"]
    assert re.search(r"reinject +project +Give Claude", project.hookgen("list").stdout)


def test_the_shell_can_complete_verbs_and_recipe_names(project):
    def complete(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
        return project.hookgen(env={"_HOOKGEN_COMPLETE": "complete_bash", **words}).stdout.split()

    assert complete("hookgen uni") == ["uninstall"]
    assert complete("hookgen add rei") == ["reinject"]
