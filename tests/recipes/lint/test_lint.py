"""Which findings count as an edit's, and what happens when the linter itself fails."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._checks.findings import Finding, unmatched
from tests.support.diagnosis import diagnose
from tests.support.formatting import edit, script

OLD = "print(old)\n"


def told(answer):
    assert not answer.message and not answer.decision
    return answer.context.splitlines()[1:]


def test_a_finding_on_a_line_that_the_edit_did_not_touch_is_told(ruffed):
    ruffed.write({"a.py": "import os\n\nprint(os, old)\n"})
    assert told(edit(ruffed, "a.py", "print(os, old)\n")) == ["a.py:1: F821 Undefined name `os`"]


def test_a_second_of_a_kind_and_one_that_returns_are_new(ruffed):
    ruffed.write({"a.py": OLD})
    assert told(edit(ruffed, "a.py", "x = [old]\n" + OLD)) == ["a.py:1: F821 Undefined name `old`"]
    assert edit(ruffed, "a.py", "x = 1\n").silent
    assert len(told(edit(ruffed, "a.py", OLD))) == 1


def test_one_fixed_and_another_added_is_new_but_an_edited_line_is_not(ruffed):
    ruffed.write({"a.py": "print(len == None)\n"})
    assert edit(ruffed, "a.py", "print(len == None, 1)\n").silent
    assert "E711" in edit(ruffed, "a.py", "assert max is not min and abs == None\n").context


def test_lines_are_those_after_formatting_and_moved_ones_are_not_new(ruffed):
    ruffed.configure(format={"skip_unformatted": False})
    long = f"print({'1, ' * 30}old)\n"
    ruffed.write({"ruff.toml": '[format]\n[lint]\nselect = ["F"]\n', "a.py": long})
    found = told(edit(ruffed, "a.py", long + "print( new )\n"))
    assert found == [f"a.py:{ruffed.read('a.py').count(chr(10))}: F821 Undefined name `new`"]
    assert ruffed.read("a.py").count("\n") > 30


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("import os\n\n\ndef a(b):\n    c = 1\n", False),
        ("print(unused)\n", True),
        ("def a():\n    pass\n\n\ndef a():\n    pass\n", True),
    ],
)
def test_nothing_is_said_of_what_the_next_edit_may_use(ruffed, text, is_told):
    assert bool(edit(ruffed, "a.py", text).context) == is_told


def test_a_syntax_error_is_told_once_and_its_repair_brings_no_old_finding_back(ruffed):
    ruffed.write({"a.py": OLD}).commit()
    assert "reports" not in edit(ruffed, "a.py", OLD + "def (\n").context
    assert edit(ruffed, "a.py", OLD + "x = 1\n").silent
    ruffed.configure(disable=["format"])
    assert "syntax" in edit(ruffed, "a.py", OLD + "def (\n").context


def test_what_the_user_saved_between_two_edits_is_not_claudes(ruffed):
    ruffed.write({"a.py": OLD}).commit().fire("UserPromptSubmit")
    edit(ruffed, "a.py", OLD + "print(first)\n")
    text = ruffed.read("a.py") + "print(users)\n"
    answer = edit(ruffed.write({"a.py": text}), "a.py", text + "print(second)\n")
    assert told(answer) == ["a.py:4: F821 Undefined name `second`"]


def test_a_configured_linter_gets_the_earlier_text_in_the_projects_own_folder(bare):
    script(bare.bin / "check", 'pwd >> "$HOME/runs"; grep -Hn wrong "$1" | sed s/:wrong/": wrong"/')
    bare.configure(lint={"linters": {"*.txt": ["check"]}}).write({"a.txt": "wrong\n"})
    before = bare.snapshot()
    assert told(edit(bare, "a.txt", "wrong\nwrong too\n")) == ["a.txt:2: wrong too"]
    assert (bare.home / "runs").read_text() == f"{bare.root}\n" * 2
    assert bare.snapshot().keys() == before.keys()


@pytest.mark.slow
def test_many_findings_take_few_lines(ruffed):
    found = told(edit(ruffed, "a.py", "".join(f"print(a{number})\n" for number in range(50))))
    assert (len(found), found[-1]) == (9, "... and 42 more")


@pytest.mark.slow
def test_a_missing_linter_is_told_to_the_user_once_and_to_doctor(bare):
    bare.write({".oxlintrc.json": "{}"})
    answer = edit(bare, "a.js", "a;\n")
    assert "npm install --save-dev oxlint" in answer.message and not answer.context
    assert edit(bare, "a.js", "b;\n").silent
    assert diagnose(bare, "lint") == ["warning: oxlint, the linter for a.js, is not installed"]


def test_broken_settings_are_told_to_the_user(ruffed):
    ruffed.configure(disable=["format"]).write({"ruff.toml": '[lint]\nselect = ["NOPE"]\n'})
    answer = edit(ruffed, "a.py", OLD)
    assert "ruff.toml" in answer.message and not answer.context


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "word"), [("sleep 300", "timed out"), ("echo no; exit 2", "(no)")]
)
def test_a_linter_that_hangs_or_fails_is_told_to_the_user(bare, body, word):
    script(bare.bin / "check", body)
    answer = edit(
        bare.configure(lint={"linters": {"*": ["check"]}, "timeout": 0.5}), "a.txt", "a\n"
    )
    assert word in answer.message and not answer.context


@pytest.mark.slow
def test_no_finding_is_called_new_when_the_linter_hangs_on_the_earlier_text(bare):
    script(bare.bin / "check", 'grep -q new "$1" || sleep 60; echo "$1:1:1: an old fault"')
    bare.configure(lint={"linters": {"*": ["check"]}, "timeout": 2}).write({"a.txt": "old\n"})
    assert edit(bare, "a.txt", "old\nnew\n").silent


FINDINGS = st.lists(st.tuples(st.sampled_from("AB"), st.text("abc ", max_size=6)), max_size=8)


@given(FINDINGS, FINDINGS, st.randoms())
def test_as_many_are_new_as_were_added_whatever_the_order(old, added, random):
    def finding(rule, code):
        found = Finding("", 0, rule, "", "")
        found.code = code
        return found

    old, added = ([finding(*pair) for pair in pairs] for pairs in (old, added))
    now = random.sample(old + added, len(old + added))
    assert sorted(one.key for one in unmatched(now, old)) == sorted(one.key for one in added)
