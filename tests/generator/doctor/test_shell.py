import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookgen.doctor import shell


def texts(line):
    return [[word.text for word in command.words] for command in shell.split(line)]


@given(st.lists(st.text("a /'\"$\\;|&#<(\n", max_size=6), min_size=1, max_size=5))
def test_quoted_words_come_back_as_they_were(words):
    [command] = shell.split(shlex.join(words))
    assert [word.expanded({}) for word in command.words] == words


@given(st.text("a2 $'\"`\\(){};|&<>#\n", max_size=40))
def test_any_text_splits_into_commands_that_have_words(line):
    assert all(command.words for command in shell.split(line))


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("a b && c | d; e", [["a", "b"], ["c"], ["d"], ["e"]]),
        ("a 2>/dev/null >> log b 2>&1", [["a", "b"]]),
        ('a "$(b "c; d")" e', [["a", '$(b "c; d")', "e"]]),
        ("# why; not\na#b", [["a#b"]]),
        ("cat <<END\n./text.sh\nEND", [["cat"]]),
        ("a; b 'unclosed; c", [["a"], ["b"]]),
    ],
)
def test_split(line, commands):
    assert texts(line) == commands


@pytest.mark.parametrize(
    ("word", "value"),
    [
        ('"$A"/x', "/a/x"),
        ("${A:-.}/x", "/a/x"),
        ("~/x", "/home/x"),
        ("'$A'", "$A"),
        ("$B/x", None),
        ("${A%/*}", None),
        ("$(pwd)/x", None),
        ("*.sh", None),
    ],
)
def test_a_word_is_expanded_only_when_that_is_certain(word, value):
    assert shell.split(word)[0].words[0].expanded({"A": "/a", "HOME": "/home"}) == value
