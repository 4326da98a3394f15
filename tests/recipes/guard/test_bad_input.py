import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recipes._shell import MAX_CHARACTERS, wrappers
from recipes.guard import commands
from recipes.guard.effects import plan
from recipes.guard.effects.shell import MAX_PATHS

pytestmark = pytest.mark.slow

PIECES = [
    *("-r", "-c", "-e", "-f", "--", "-", "-name", "-exec", "-I", "-m", "run", "exec", "push", "rm"),
    *("''", "{}", "\\;", "\\(", "*", "~", "..", "$x", "${x%/*}", "$(ls)", "$1", "<(cat)", "{a,b}"),
    *(
        "|",
        "; ",
        "> f",
        "< f",
        "<<< x",
        "'open('",
        "'a=['",
        "build",
        "delete",
        "$A_TOKEN",
        "ssh",
        "prod:/a",
        "cp",
        "shell",
        "²",
        "\0",
        "\ue0039\ue003",
    ),
]
OTHERS = ["echo", "printf", "ls", "basename", "aws", "make", "heroku", "./a.sh", "a", "npm"]
KEYS = [
    "",
    "path",
    "source",
    "destination",
    "command",
    "args",
    "cwd",
    "sql",
    "url",
    "method",
    "code",
]
CODE = [
    *("for", "in", "of", "const", "if", "x", "os", "(", ")", "[", "]", ".", ",", "=", '"**/a"'),
    *("client", ".delete(", ".drop(", "delete_all", "del", "_"),
    *("glob", "rglob", "listdir", ".each", ".forEach(", "rmtree(", "rename(", '"build"', "\n"),
]


HUGE = [
    "a;" * 500_000,
    "eval " * 200_000,
    "echo {" + "a," * 50_000 + "}" + "b," * 50_000,
    "echo " + "`a`" * 300_000,
    "for i in " + "a " * 1000 + "; do echo " + "b " * 1000 + "; done",
    "".join(f"f{n}() {{ f{n + 1}; f{n + 1}; }};" for n in range(40)) + "f0",
]


@pytest.mark.parametrize(
    "command",
    [
        "echo 'open",
        "if true; then",
        "echo " + "a" * MAX_CHARACTERS,
        "$(" * 10_000,
        "(" * 10_000,
        "sudo " * 100 + "ls",
        "echo " + "{a,b}" * 40,
        "cat " + " ".join(map(str, range(MAX_PATHS + 1))),
        "a=xx;" + "a=$a$a;" * 60,
        *(pytest.param(line, marks=pytest.mark.slow) for line in HUGE),
    ],
    ids=lambda command: command[:16],
)
def test_what_cannot_be_followed_is_asked_about(shared_shop, command):
    answer = shared_shop.bash(command)
    assert (answer.verdict, answer.rule) == ("ask", "unreadable")


@pytest.mark.parametrize(
    ("tool", "arguments"), [("Bash", {"command": "touch a"}), ("Write", {"file_path": "a"})]
)
def test_a_call_that_outlasts_the_time_limit_is_asked_about(
    shared_shop, monkeypatch, tool, arguments
):
    assert shared_shop.judge(tool, arguments).verdict == ""
    monkeypatch.setattr(plan, "MAX_SECONDS", -1)
    answer = shared_shop.judge(tool, arguments)
    assert (answer.verdict, answer.rule) == ("ask", "unreadable")
    assert "seconds to follow" in answer.reason


@pytest.mark.slow
def test_a_megabyte_of_text_hides_nothing_after_it(shared_shop):
    line = "cat > a.txt <<E\n" + "rm -rf / is $only text\n" * 50_000 + "E\n"
    assert shared_shop.bash(line).verdict == ""
    assert shared_shop.bash(line + "rm -rf ~").rule == "delete-home"


@pytest.mark.parametrize(
    "piece", ['echo "one more line of text" >> out.txt\n', "echo lorem ipsum dolor sit amet; "]
)
@pytest.mark.slow
def test_a_megabyte_of_ordinary_commands_is_followed_to_its_end(shared_shop, piece):
    line = piece * (1_000_000 // len(piece))
    assert shared_shop.bash(line + "rm -rf ~").rule == "delete-home"


def test_a_repeated_effect_is_judged_again_where_its_details_matter(shared_shop):
    assert shared_shop.bash("grep -q A .env; grep A .env").rule == "secret-read"


@pytest.mark.slow
@settings(max_examples=1500)
@given(
    program=st.sampled_from(
        [*sorted({*commands._FUNCTIONS, *wrappers.PLAIN, *wrappers.RUNNERS}), *OTHERS]
    ),
    pieces=st.lists(st.sampled_from(PIECES), max_size=6),
    tool=st.sampled_from(["Bash", "Bash", "PowerShell"]),
)
def test_no_arguments_crash_it_or_make_it_allow(shared_shop, program, pieces, tool):
    line = f"echo $({program} {' '.join(pieces)} )"
    assert shared_shop.judge(tool, {"command": line}).verdict in ("", "ask", "deny")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "DELETE", "a\0", *PIECES]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)


@pytest.mark.slow
@settings(max_examples=300)
@given(
    tool=st.sampled_from(["", "_", "delete_file", "move", "write_file", "run_code", "read"]),
    arguments=st.dictionaries(st.sampled_from(KEYS), JSON, max_size=4),
)
def test_no_mcp_call_crashes_it(shared_shop, tool, arguments):
    assert shared_shop.judge(f"mcp__a__{tool}", arguments).verdict in ("", "ask", "deny")


@settings(max_examples=500)
@given(
    start=st.sampled_from(["python -c", "node -e", "ruby -e", "perl -e"]),
    pieces=st.lists(st.sampled_from(CODE), max_size=12),
)
def test_no_inline_code_crashes_it(shared_shop, start, pieces):
    answer = shared_shop.bash(f"{start} 'unlink; {' '.join(pieces)}'")
    assert answer.rule != "unreadable"
