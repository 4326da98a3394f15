import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recipes._checks import steps
from recipes._checks.check import CannotRun


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a && b 2>&1 | c", ["a", "b 2>&1 | c"]),
        ("cd x && a && export Y=1 && b", ["cd x && a", "cd x && export Y=1 && b"]),
        ("a 'x && y'", ["a 'x && y'"]),
        *((line, [line]) for line in ("a && b || c", "a; b && c", "(a && b)", "a && cd x")),
        *((line, [line]) for line in ("a $(b && c)", "a # b && c", "a && exit 0 && b", "a & b")),
    ],
)
def test_a_plain_chain_becomes_steps_and_any_other_line_stays(line, expected):
    assert [step.command for step in steps.of(line, [])] == expected


@pytest.mark.parametrize("command", ["sh -c 'a {files}'", "a --in={files}", ["a", "x{files}"]])
def test_files_inside_a_word_are_refused(command):
    with pytest.raises(CannotRun, match="word of its own"):
        steps.of(command, ["a.py"])


NAMES = st.text("ab '\"$`();&*\n\\é-", min_size=1).map("a{}".format)


@settings(max_examples=25)
@given(st.lists(NAMES, min_size=1), st.sampled_from(["{files}", '"{files}"', "'{files}'"]))
def test_each_name_is_one_argument(names, word):
    (step,) = steps.of(f"printf '%s\\0' {word}", names)
    printed = subprocess.check_output(["sh", "-c", step.command, "sh", *step.files])
    assert printed.decode().split("\0")[:-1] == names


def test_many_files_go_in_batches_and_none_looks_like_an_option():
    names = ["-rf.py", *(f"src/module_{number}.py" for number in range(5000))]
    found = steps.of(["lint", "{files}", "--strict"], names)
    assert len(found) > 1 and all(len(step.shown) < steps.BATCH_CHARACTERS + 100 for step in found)
    assert [name for step in found for name in step.command[1:-1]] == ["./-rf.py", *names[1:]]
