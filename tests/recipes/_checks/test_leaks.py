import sys

import pytest

from recipes._checks import leaks

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")


@pytest.fixture
def files(tmp_path):
    found = [tmp_path / "a.py", tmp_path / "b.py"]
    for file in found:
        file.write_text("text")
        file.read_text()
    return found


@pytest.mark.parametrize("platform", [pytest.param("linux", marks=linux), "darwin"])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_the_files_that_were_read_are_told(files, monkeypatch, platform, count):
    monkeypatch.setattr(sys, "platform", platform)
    with leaks.Watch(list(map(str, files)), []) as watch:
        for file in files[:count]:
            file.read_text()
    if watch.opened is None and platform != "linux":
        pytest.skip("this file system keeps no access times")
    assert watch.opened == set(map(str, files[:count]))


@linux
def test_watching_changes_nothing_about_a_file(files):
    before = [file.stat().st_ctime_ns for file in files]
    with leaks.Watch(list(map(str, files)), []):
        pass
    assert [file.stat().st_ctime_ns for file in files] == before
