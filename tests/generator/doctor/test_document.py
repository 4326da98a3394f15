import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookgen.doctor.findings import Document
from hookgen.documents import Unreadable

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\{}[],: \n', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('ab",', max_size=3), inner),
    max_leaves=12,
)


def keys_of(value, key=()):
    inner = value.items() if isinstance(value, dict) else ()
    for step, child in enumerate(value) if isinstance(value, list) else inner:
        yield (*key, step)
        yield from keys_of(child, (*key, step))


@given(VALUES)
def test_each_key_has_the_line_that_it_starts_on(tmp_path_factory, value):
    file = tmp_path_factory.getbasetemp() / "lines.json"
    text = json.dumps({"top": value}, indent=1)
    file.write_text(text)
    opening = [n for n, line in enumerate(text.split("\n"), 1) if line.strip()[0] not in "]}"]

    read = Document(file).read()

    assert read.lines == dict(zip(keys_of(read.value), opening[1:], strict=True))
    assert read.repeated == []


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ('{\n"a": "http://x",\n// why\n"b": 1}', "a comment", 3),
        ('{\n"a": [1,\n]}', "a trailing comma", 2),
        ('{\n"a": 1\n"b": 2,\n}', "is not JSON", 3),
        ("{\n" + "<" * 7 + " ours\n}", "conflict markers", 2),
        ("[]", "JSON object", 1),
        ('{"a":' * 200 + "1" + "}" * 200, "nested", None),
        ("[" * 100_000, "nested", None),
        ('{"a": "' + '\\"' * 200_000, "is not JSON", 1),
    ],
    ids=range(8),
)
def test_an_unreadable_file_has_a_cause_and_a_line(tmp_path, text, cause, line):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(Unreadable, match=cause) as caught:
        Document(tmp_path / "a.json").read()
    assert caught.value.line == line
