"""Word splitting, compared with real bash on generated words that only `printf` ever sees."""

import subprocess

from hypothesis import given, settings
from hypothesis import strategies as st

from recipes.guard import commands
from recipes.guard.effects.plan import CallPlan
from recipes.guard.effects.shell import Shell
from tests.support.tools import need

PIECES = [
    *(
        "a",
        "é",
        "-",
        "=",
        "/",
        ",",
        "x#",
        " ",
        " ",
        "\t",
        "\\ ",
        "\\\\",
        "\\'",
        '\\"',
        "\\$",
        "\\\n",
    ),
    *("''", '""', "'a b'", "'$v'", "'\\'", '"a  b"', '"\\a\\$\\""', '"\'"', "$'a\\tb\\x41\\101'"),
    *("${v}", '"$v"', "${e}", '"$e"', "${e:-d}", '"${v:+s t}"', '"${list[@]}"', "${list[@]}"),
    *("${p%/*}", "${p##*/}", "{a,b}", "{,c}", "{1..3}", "{a,{b,c}}", "'{a,b}'"),
    *("$(echo p q)", '"$(echo p q)"', "`echo r`"),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_words_are_split_as_bash_splits_them(words):
    line = f"v=' 1  2 '; e=; p=a/b/c; list=(l 'm n'); printf '%s\\0' first {words}"
    done = subprocess.run([need("bash"), "-c", line], env={}, capture_output=True, check=True)
    plan = CallPlan()
    Shell(plan, "/", commands.describe).follow(line)
    assert plan.calls[-1].args[1:] == done.stdout.decode().split("\0")[:-1]
