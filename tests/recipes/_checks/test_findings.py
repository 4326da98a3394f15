import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes._checks import baseline, findings, report
from recipes._checks.outcome import Failure
from recipes._runtime.text import plain

# How each tool prints a fault with a file, a line and a message.
FAULTS = {
    "ruff": "F821 {message}\n --> {file}:{line}:7\n  |\n{line} | print(error)\n  |",
    "concise": "{file}:{line}:7: F821 [*] {message}",
    "mypy": "{file}:{line}: error: {message}  [name-defined]\n{file}:{line}: note: See the docs",
    "pyright": "/top/{file}\n  /top/{file}:{line}:7 - error: {message} (reportUndefinedVariable)",
    "rustc": "error[E0425]: {message}\n  --> {file}:{line}:5",
    "go vet": "# shop\nvet: ./{file}:{line}:2: {message}",
    "go": "./{file}:{line}:2: {message}",
    "tsc": "{file}({line},7): error TS2304: {message}",
    "tsc pretty": "{file}:{line}:7 - error TS2304: {message}",
    "eslint": "\n/top/{file}\n  {line}:7  error  {message}  no-undef",
    "biome": "{file}:{line}:1 lint/style/useConst  FIXABLE  ━━━━━\n\n  ! {message}\n",
    "oxlint": "  x eslint(no-undef): {message}\n   ,-[{file}:{line}:1]",
    "github": "::error title=lint/x,file={file},line={line},col=1::{message}",
    "shellcheck": "\nIn {file} line {line}:\necho $a\n     ^-- SC2086 (info): {message}",
    "maven": "[ERROR] /top/{file}:[{line},9] {message}",
    "dotnet": "/top/{file}({line},9): error CS0103: {message} [/top/a.csproj]",
    "turbo": "@acme/api:typecheck: {file}({line},7): error TS2304: {message}",
}
# How each runner names a failed test.
TESTS = {
    "pytest": "FAILED {file}::{message} - assert 0x{line}f == 0",
    "pytest -v": "=== test session starts ===\n{file}::{message} FAILED  [{line}%]\n"
    "{file}:{line}: printed {line}\n=== short test summary info ===\nFAILED {file}::{message}",
    "pytest -rs": "=== FAILURES ===\n___ {message} ___\n_ _ _ _\n{file}:{line}: AssertionError\n"
    "1 failed in 0.{line}s",
    "unittest": "FAIL: {message} (tests.Shop.{message})\nAssertionError: 0x{line}f != 0",
    "go test": "--- FAIL: {message} ({line}.00s)\n    {file}:{line}: got 1",
    "cargo": "test {message} ... FAILED",
    "cargo -q": "{message} --- FAILED\nthread 'a' ({line}) panicked at {file}:{line}:1:",
    "doctest": "test {file} - {message} (line {line}) ... FAILED",
    "jest": "FAIL {file} ({line}.1 s)\n  ● sums {message}\n\n    Received: 1",
    "vitest": " FAIL  {file} > sums > {message}\nAssertionError: expected 1",
    "bun": "(fail) {message} [{line}.20ms]",
    "node": "✖ {message} ({line}.5ms)",
    "tap": "not ok {line} - {message}",
    "mocha": "  1 failing\n\n  {line}) sums\n       {message}:\n     Error: no",
    "ava": "  ✘ [fail]: {message}",
    "rspec": "rspec ./{file}:{line} # {message}",
    "phpunit": "{line}) ShopTest::{message}",
    "xunit": "  Failed Shop.{message} [{line} ms]",
    "gradle": "ShopTest > {message} FAILED",
}
PLAIN = {"plain": "{message} is wrong in {file}, line {line} (took {line}.5s at 10:{line:02}:00)"}
FORMS = {**FAULTS, **TESTS, **PLAIN}
FILES = st.sampled_from(["a.py", "src/b.ts", "src/项目/c.go"])
SAID = st.tuples(FILES, st.sampled_from(["test_one", "test_two", "test_3", "test_4", "café"]))


def unmatched(found, old):
    return baseline.not_among(found, list(map(baseline.name_of, old)), [])


def keys(form, said, lines, folder="/top"):
    parts = [form.format(file=f, message=m, line=n) for (f, m), n in zip(said, lines, strict=False)]
    text = "\n".join(parts).replace("/top", folder)
    return Failure("check", 1, text, (folder,)).findings


@given(
    st.sampled_from(sorted(FORMS)),
    st.lists(SAID, min_size=2, max_size=4, unique_by=lambda one: one[1]),
    st.lists(st.integers(1, 59), min_size=8, max_size=8),
    st.randoms(),
)
def test_a_finding_is_known_by_what_failed_and_not_by_place_time_or_order(
    tool, said, lines, random
):
    *old, added = said
    before = keys(FORMS[tool], old, lines)
    random.shuffle(old)
    assert not unmatched(keys(FORMS[tool], old, lines[4:], "/other tree"), before)
    assert not unmatched(keys(FORMS[tool], old[1:] or old, lines[4:]), before)

    swapped = unmatched(keys(FORMS[tool], [added, *old[1:]], lines), before)
    assert any(added[1] in one.text for one in swapped)


@pytest.mark.parametrize("tool", FAULTS)
def test_a_fault_has_its_file_and_a_second_of_its_kind_is_new(tool):
    once, twice = (keys(FAULTS[tool], [("src/a.py", "Wrong")] * n, [3, 9]) for n in (1, 2))
    (named,) = [one for one in once if one.rule != "line"]
    assert (named.file, "Wrong" in named.message) == ("src/a.py", True)
    assert unmatched(twice, once)


@pytest.mark.parametrize("tool", TESTS)
def test_a_second_test_of_the_same_name_is_new_but_is_shown_once(tool):
    once, twice = (keys(TESTS[tool], [("a.py", "test_sum")] * n, [3, 3]) for n in (1, 2))
    assert [found.rule for found in report.named_findings(twice)] == ["test"]
    assert unmatched(twice, once)


GO = "=== RUN   A\n    a.go:1: got {}\n--- FAIL: A\n=== RUN   B\n    a.go:9: {}\n--- PASS: B"
WHERE = "t ... FAILED\nE   assert None == 1\nE    +  where None = {}.get(1)"
CARGO = "---- a stdout ----\nthread 'a' (41) panicked at src/a.rs:1:1:\n{}"


def new_in(now, before):
    old, new = (Failure("check", 1, text, ("/top",)).findings for text in (before, now))
    return [one.text for one in unmatched(new, old)]


@pytest.mark.parametrize(
    ("before", "now", "is_new"),
    [
        ("FAILED a.py::t - assert 1 == 2", "FAILED a.py::t - KeyError: 'a'", True),
        (
            "FAILED a.py::t - assert {'a', 'b'} == 1",
            "FAILED a.py::t - assert {'b', 'a'} == 1",
            False,
        ),
        ("--- FAIL: A\n    a.go:1: got 1", "--- FAIL: A\n    a.go:1: got 2", True),
        *(
            (f"FAILED a.py::t - assert {old} == 1", f"FAILED a.py::t - assert {new} == 1", True)
            for old, new in [("0.175", "9.125"), ("2024-03-02", "1970-01-01"), ("5 MB", "6 MB")]
        ),
        (WHERE.format("{'a': 1}"), WHERE.format("{'a': 1, 'b': 2}"), False),
        (GO.format(1, "x"), GO.format(2, "x"), True),
        (GO.format(1, "x"), GO.format(1, "y"), False),
        (CARGO.format("no tax"), CARGO.format("no total"), True),
        (CARGO.format("no tax"), CARGO.format("no tax").replace("41", "77"), False),
        ("FAILED a.py::t", "FAILED a.py::t\n# fail 0", False),
        (
            "not ok 1 - a\n  error: '2 subtests failed'",
            "not ok 1 - a\n  error: '1 subtest failed'",
            False,
        ),
        ("3 problems", "2 problems", False),
        ("3 problems", "4 problems", True),
        ("2 failed: one, two", "2 failed: one, three", True),
        ("case 1 is wrong", "case 2 is wrong", True),
        ("ok 1 - a\nbroken\nRan 1 test", "ok 1 - a\nok 2 - b\nbroken\nRan 2 tests", False),
        ("at 0x7f01 in /tmp/ab1/x, pid 41", "at 0x7fe2 in /tmp/cd2/x, pid 977", False),
        ("2026-01-02T03:04:05Z down", "2026-01-03T13:14:15Z down", False),
        ("the schema is old", "", True),
        ("a ... FAILED (1ms)", "b ... ok (9ms)\na ... FAILED (2ms)", False),
        ("✖ a\n✖ b\nfail 2", "✖ a\nfail 1", False),
        ("1) a\n2) b", "1) b", False),
        ("a.py:1: E1 x", "a.py:1: E1 x\nthe schema is out of date", True),
        ("FAILED a.py::t[1 - 2] - no", "FAILED a.py::t[1 - 3] - no", True),
        ("FAILED a.py::t", "FAILED a.py::t\nerror: the schema is old", True),
        ("FAILED a.py::t\n1 failed, 2 passed", "FAILED a.py::t\n1 failed, 3 passed", False),
        ("a:lint: x.ts(1,1): error X", "b:lint: x.ts(1,1): error X", True),
        ("would reformat a.py", "would reformat /top/a.py", False),
        ("[warn] a.js", "[warn] b.js", True),
        ("@@ -1 +1 @@\n a\n-b=1\n+b = 1", "@@ -5 +5 @@\n c\n-b=1\n+b = 1", False),
        ("@@ -1 +1 @@\n a\n-b=1\n+b = 1", "@@ -1 +1 @@\n a\n-c=1\n+c = 1", True),
        ("test a ... FAILED", "warning: unused\n --> a.rs:1:1\ntest a ... FAILED", False),
        ("a.c:1:1: warning: one", "a.c:1:1: warning: one\na.c:2:1: warning: two", True),
    ],
)
def test_what_counts_as_new(before, now, is_new):
    assert bool(new_in(now, before)) == is_new


@pytest.mark.parametrize(
    ("text", "stopped"),
    [
        ("--- FAIL: A (0.00s)\nFAIL\nFAIL\tshop\t0.1s", False),
        ("--- FAIL: A (0.00s)\npanic: runtime error\nFAIL\tshop\t0.1s", True),
        ("FAILED a.py::t\n1 failed, 2 passed in 0.1s", False),
        ("not ok 1 - a\n1..1", False),
        ("not ok 1 - a", True),
        ("AssertionError: 1 == 9\n    at Object.<anonymous> (test.js:2:3)", True),
        ("a.py:1: E1 x", False),
    ],
)
def test_tests_have_all_run_only_if_the_runner_counts_them(text, stopped):
    assert Failure("check", 1, text, ()).stopped_early == stopped


def test_a_linters_line_is_taken_apart():
    (one,) = findings.parse("C:\\top\\src\\a.py:3:1: F821 Undefined name\nFound 1.", "C:\\top")
    assert (one.file, one.line, one.rule) == ("src/a.py", 3, "F821")


PIECES = [b"\x1b[", b"\n", b"\nFAIL ", b"x" * 3000, b"a.py:1: ", b" --> ", b"9" * 5000 + b" errors"]


@given(st.lists(st.binary() | st.sampled_from(PIECES)))
def test_any_output_has_a_finding_and_becomes_short_and_plain(pieces):
    text = plain(b"".join(pieces))
    assert Failure("check", 1, text, ("/top",)).findings and not new_in(text, text)
    assert len(report.useful(text)) < report.MAX_CHARACTERS + 100
    assert not re.search(r"[\x1b\r\0]", findings.without_noise(text))


def test_a_fault_above_a_long_table_is_kept():
    table = "\n".join(f"ok  package/{number}" for number in range(2000))
    text = report.useful(f"--- FAIL: TestTotal\n{table}")
    assert text.startswith("--- FAIL: TestTotal") and text.endswith("package/1999")
