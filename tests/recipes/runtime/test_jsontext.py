import json

from hypothesis import given
from hypothesis import strategies as st

from recipes._runtime.jsontext import JsonText, without_comments

scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=8)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=10,
)
objects = st.dictionaries(st.text(max_size=4), values, max_size=4)


@st.composite
def saved(draw, document):
    text = json.dumps(
        document,
        indent=draw(st.sampled_from([None, 0, 2, 4, "\t"])),
        separators=draw(st.sampled_from([(",", ":"), (", ", ": "), (" ,", " : ")])),
        ensure_ascii=draw(st.booleans()),
    )
    text = draw(st.sampled_from(["", "\ufeff", "\n"])) + text + draw(st.sampled_from(["", "\n"]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def loads(document):
    return json.loads(document.text.removeprefix("\ufeff"))


@given(st.data(), objects, values)
def test_removing_what_was_appended_restores_every_character(data, original, value):
    text = data.draw(saved(original))
    document = JsonText(text)
    document.append((), value, key="added")
    assert loads(document) == {**original, "added": value}
    document.remove(["added"])
    assert document.text == text


@given(st.data(), st.lists(values, min_size=1, max_size=4), values)
def test_any_item_can_be_replaced_or_removed(data, items, value):
    index = data.draw(st.integers(0, len(items) - 1))
    document = JsonText(data.draw(saved({"items": items})))
    document.replace(["items", index], value)
    assert loads(document)["items"] == [*items[:index], value, *items[index + 1 :]]
    document.remove(["items", index])
    assert loads(document)["items"] == items[:index] + items[index + 1 :]


def test_of_two_equal_keys_the_last_is_edited():
    document = JsonText('{"a": [1], "a": [2]}')
    document.append(["a"], 3)
    assert document.text == '{"a": [1], "a": [2,3]}'


@given(st.data(), st.lists(values, min_size=1, max_size=4), values)
def test_comments_survive_any_edit(data, items, value):
    gaps = st.sampled_from(["", " ", ' // a, "b" ]\n', "/* }, */", "\n  // c\n"])
    tokens = ["[", *(part for item in items for part in (json.dumps(item), ",")), "]"]
    del tokens[-2]
    text = "".join(token + data.draw(gaps) for token in tokens[:-1]) + "]"
    document = JsonText(text)
    document.append((), value)
    index = data.draw(st.integers(0, len(items)))
    document.remove([index])
    kept = [one for place, one in enumerate([*items, value]) if place != index]
    assert json.loads(without_comments(document.text)) == kept
    for comment in ('// a, "b" ]', "// c"):
        assert document.text.count(comment) == text.count(comment)
