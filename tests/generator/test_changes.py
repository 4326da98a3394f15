import pytest

from hookgen.install.changes import Changes


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_failure_undoes_everything(tmp_path, failure):
    for name in ("changed", "deleted"):
        (tmp_path / name).write_text("old")
        (tmp_path / name).chmod(0o750)
    changes = Changes(lambda path: None)
    changes.put(tmp_path / "a" / "b" / "created", "new")
    changes.put(tmp_path / "changed", "new")
    changes.put(tmp_path / "deleted", None)

    with pytest.raises(failure), changes.applied():
        raise failure

    left = {
        path.name: (path.read_text(), path.stat().st_mode & 0o777) for path in tmp_path.iterdir()
    }
    assert left == {"changed": ("old", 0o750), "deleted": ("old", 0o750)}
