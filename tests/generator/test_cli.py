import json
import os
import re
import subprocess
import sys

import pytest

from hookgen.terminal import ui
from recipes._runtime import verbs
from tests.support.lifecycle import SMALL


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["init", "--help"], ["list"]])
@pytest.mark.slow
def test_quick_answers_do_not_import_copier(project, arguments):
    done = project.run(sys.executable, "-X", "importtime", "-m", "hookgen", *arguments)
    assert done.stdout
    assert not re.search(r"\| +copier$", done.stderr, re.MULTILINE)


@pytest.mark.parametrize("arguments", [["--version"], ["list", "--json"], ["list"]])
@pytest.mark.slow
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


@pytest.mark.usefixtures("forked")
def test_the_help_cuts_no_summary_short(project):
    assert "...\n" not in project.hookgen("--help").stdout.partition("Commands:")[2]


@pytest.mark.usefixtures("forked")
def test_wrong_usage_exits_2(project):
    assert project.hookgen("frobnicate", check=False).returncode == 2


@pytest.mark.usefixtures("forked")
def test_list_shows_the_catalogue_and_what_is_installed(project):
    project.install("reinject")
    recipes = json.loads(project.hookgen("list", "--json").stdout)["recipes"]
    defaults = {recipe["name"] for recipe in recipes if recipe["default"]}
    assert (
        {"notify", "format", "guard", "reinject", "gate"} <= defaults < {r["name"] for r in recipes}
    )
    assert [recipe["name"] for recipe in recipes if recipe["installed"]] == ["reinject"]
    assert re.search(r"reinject +project +Give Claude", project.hookgen("list").stdout)


@pytest.mark.slow
def test_the_next_step_starts_hookgen_as_it_was_started(project):
    output = project.run(sys.executable, "-m", "hookgen", "init", "--yes", *SMALL).stdout
    assert output.endswith(f"  {sys.executable} -m hookgen doctor --live\n")


@pytest.mark.slow
def test_the_shell_can_complete_verbs_and_recipe_names(project):
    def complete(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
        return project.hookgen(env={"_HOOKGEN_COMPLETE": "complete_bash", **words}).stdout.split()

    assert complete("hookgen uni") == ["uninstall"]
    assert complete("hookgen add rei") == ["reinject"]
    assert complete("hookgen undo --dr") == ["--dry-run"]


def test_a_recipes_verb_takes_names_and_values_that_start_with_a_dash():
    given = verbs.parser_of("undo", "hookgen").parse(["a", "--to", "-1", "b", "-y", "--", "--list"])
    assert (given.paths, given.to, given.yes, given.list) == (
        ["a", "b", "--list"],
        "-1",
        True,
        False,
    )


def test_a_bug_gives_one_line_and_a_log_file(project):
    script = "from hookgen import __main__, cli; cli.run = lambda _: 1 / 0; __main__.main()"
    done = project.run(sys.executable, "-c", script, check=False)
    log = project.state / "crash.log"
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.endswith(f"{log}\n")
    assert "Traceback" in log.read_text() and "ZeroDivisionError" in log.read_text()


def test_a_pipe_gets_utf_8_whatever_the_code_page(project):
    done = project.hookgen("explain", "cat 项目", env={"PYTHONIOENCODING": "cp1252"})
    assert "项目" in done.stdout


def test_printed_text_cannot_control_the_terminal_or_change_direction():
    assert ui.safe("a\x1b[2Jb\u202ec\u2066d\u200fé\n") == "a?[2Jb?c?d?é\n"
