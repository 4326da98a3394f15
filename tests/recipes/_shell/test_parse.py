import contextlib
import shlex
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recipes._shell import LimitError, ParseError, commands, parse
from tests.support.tools import need

SIMPLE = [
    "a",
    "x=1 y=(1 '2 3') z[i + 1]=4 a 2>&1 >f <<<w {fd}<f",
    "a 'b;' \"c$(d \")\")\" `e \\`f\\`` $'\\'' ${x:-'}'} \"${y//\\\"/}\" $((1 << (2))) $[1]",
    "a <<'E'\n) \" it's\nE\na",
    'a "$(b <<-E\n\t) $c\n\tE\n)"',
    "a # it's )\na \\\n b",
    "[[ $a =~ ^(#|b c)$ && ( -f x || a < b ) ]]",
    "((i++, j = 1 << 2))",
    "a @(b|c) <(d) e#f",
    "declare -A m=([k]=v)",
]
SHAPES = [
    "X && Y",
    "X | Y",
    "X &\nY",
    "( X ) >f",
    "{ X; Y\n}",
    "a $( X ) <( Y )",
    "if ! X; then Y; elif a; then b; else c; fi",
    "while X; do Y; done <f",
    "for i in do 'b c'; do X; done",
    "for ((i = 0; i < 2; i++)) { X; }",
    "case $a in (b | c) X ;; d) ;& *) Y\nesac",
    "f() { X; }",
    "function g { X; }",
]
SCRIPTS = st.recursive(
    st.sampled_from(SIMPLE),
    lambda inner: st.builds(
        lambda shape, x, y: shape.replace("X", x).replace("Y", y),
        st.sampled_from(SHAPES),
        inner,
        inner,
    ),
    max_leaves=6,
)


def programs(text):
    return [command.words[0].literal for command in commands(parse(text)) if command.words]


@settings(max_examples=200)
@given(SCRIPTS)
def test_what_bash_accepts_is_parsed(script):
    check = [need("bash"), "-O", "extglob", "-n", "-c", script]
    if subprocess.run(check, env={}, capture_output=True).returncode == 0:
        assert parse(script).pipelines


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*"\n \\'\"`$(){}[]<>&|;#=!a1", "<<", "case ", " in ", "if "])))
def test_any_text_gives_a_tree_or_a_parse_error(pieces):
    text = "".join(pieces)
    with contextlib.suppress(ParseError):
        assert all(0 <= item.start < item.end <= len(text) for item in commands(parse(text)))


@given(st.lists(st.text(), max_size=5))
def test_quoted_words_come_back_with_their_offsets(words):
    text = shlex.join(["a", *words])
    [command] = commands(parse(text))
    assert [word.literal for word in command.words[1:]] == words
    assert [text[item.start : item.end] for item in command.words[1:]] == [*map(shlex.quote, words)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a '$(b)' \"$(c)\" # d", ["a", "c"]),
        ("a <<E; b <<'F'\n$(c)\nE\n$(d)\nF\ne", ["a", "c", "b", "e"]),
        ("a ${x:-$(b)} $(($(c))) $((d) )", ["a", "b", "c", "d"]),
        ("x=$(a) y=(`b`)", ["a", "b"]),
        ("time ! a |& b", ["a", "b"]),
        ("a $(b <<E\nc\nE)", ["a", "b"]),
    ],
)
def test_commands_are_found_where_bash_runs_them(text, expected):
    assert programs(text) == expected


@pytest.mark.parametrize("text", ["a '", 'a "', "a $(", "a &&", "| a", "a )", "fi", "a >", "a (b)"])
def test_what_bash_refuses_is_an_error(text):
    with pytest.raises(ParseError):
        parse(text)


@pytest.mark.parametrize("opener", ["$(", "( ", "${a:-", "$((", "if ", "f() "])
def test_deep_nesting_is_refused(opener):
    with pytest.raises(LimitError):
        parse(opener * 5000)
