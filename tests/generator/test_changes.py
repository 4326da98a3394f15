import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookgen.install import merging, style
from hookgen.install.changes import Changes, Outdated


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_failure_undoes_everything(tmp_path, failure):
    for name in ("changed", "deleted"):
        (tmp_path / name).write_text("old")
        (tmp_path / name).chmod(0o750)
    changes = Changes(lambda path: None)
    changes.put(tmp_path / "a" / "b" / "created", "new")
    changes.put(tmp_path / "a" / "beside", "new")
    changes.put(tmp_path / "changed", "new")
    changes.put(tmp_path / "deleted", None)

    with pytest.raises(failure), changes.applied():
        raise failure

    left = {
        path.name: (path.read_text(), path.stat().st_mode & 0o777) for path in tmp_path.iterdir()
    }
    assert left == {"changed": ("old", 0o750), "deleted": ("old", 0o750)}


def test_a_file_that_changed_after_it_was_read_is_not_replaced(tmp_path):
    changes = Changes(lambda path: None)
    changes.put(tmp_path / "first", "new")
    changes.read(tmp_path / "second")
    (tmp_path / "second").write_text("theirs")
    changes.put(tmp_path / "second", "new")
    with pytest.raises(Outdated, match="second changed"), changes.applied():
        pytest.fail("The changes were made")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"second": "theirs"}


def test_undoing_spares_what_someone_else_wrote(tmp_path):
    changes = Changes(lambda path: None)
    for name in ("same", "later"):
        changes.put(tmp_path / name, "new")
    (tmp_path / "same").write_text("new")
    with pytest.raises(OSError), changes.applied():
        (tmp_path / "later").write_text("theirs")
        raise OSError
    left = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert left == {"same": "new", "later": "theirs"}


def test_a_linked_private_file_stays_linked_and_is_private_throughout(tmp_path, monkeypatch):
    real, link, modes = tmp_path / "real", tmp_path / "link", []
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    monkeypatch.setattr(type(real), "chmod", lambda draft, mode: modes.append(draft.stat().st_mode))
    changes = Changes(lambda path: None)
    changes.put(link, "new")
    with changes.applied():
        assert (link.is_symlink(), real.read_text(), modes) == (True, "new", [0o100600])


VALUES = st.recursive(
    st.integers(0, 3) | st.lists(st.integers(0, 3), unique=True),
    lambda inner: st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=6,
)
OBJECTS = st.dictionaries(st.sampled_from("abc"), VALUES)


@given(*[st.lists(st.integers(0, 5), unique=True)] * 3)
def test_merged_lists_keep_each_sides_additions_and_removals(base, ours, theirs):
    removed = {*base} - ({*ours} & {*theirs})
    assert sorted(merging.merged(base, ours, theirs)) == sorted({*ours, *theirs} - removed)


@given(OBJECTS, OBJECTS, st.sampled_from([None, 2, "\t"]))
def test_each_way_of_writing_json_gives_the_value(old, new, indent):
    texts = [
        style.rewritten(json.dumps(old, indent=indent), new),
        style.JsonStyle.usual().compact(new, 2),
    ]
    assert [json.loads(text) for text in texts] == [new, new]


@pytest.mark.parametrize("ancestor", ["", "||||||| base\r\nold\r\n"])
def test_the_sides_of_a_conflict(ancestor):
    text = f"a\r\n{'<' * 7} HEAD\r\nb\r\n{ancestor}{'=' * 7}\r\nc\r\n{'>' * 7} x\r\nd\r\n"
    assert merging.sides(text * 2) == ("a\r\nb\r\nd\r\n" * 2, "a\r\nc\r\nd\r\n" * 2)


def test_each_change_has_its_verb(tmp_path):
    changes = Changes(lambda path: None)
    for name, content in (("changed", "new"), ("deleted", None), ("same", "old")):
        (tmp_path / name).write_text("old")
        changes.put(tmp_path / name, content)
    changes.put(tmp_path / "created", "")
    assert [change.verb for change in changes.items] == ["change", "delete", "create"]
