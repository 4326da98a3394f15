import json
import time

import pytest

from recipes._runtime import limit, log, state


@pytest.fixture(autouse=True)
def scratch_state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.mark.parametrize("session", ["../../x", "a/b", "é", "", "a" * 300])
def test_any_session_id_stays_in_the_state_folder(tmp_path, session):
    assert state.write(state.path(session, "note"), 1)
    assert len(list(tmp_path.glob("state/hookgen/sessions/*/note"))) == 1


def test_news_is_told_once_or_where_that_cannot_be_remembered_always(tmp_path):
    assert [state.first_time("s", "topic") for _ in range(2)] == [True, False]
    (tmp_path / "state" / "hookgen" / "sessions" / "blocked").touch()
    assert [state.first_time("blocked", "topic") for _ in range(2)] == [True, True]


def test_appending_says_whether_the_line_was_written(tmp_path):
    assert log.append(str(tmp_path / "log"), {"a": 1})
    assert json.loads((tmp_path / "log").read_text()) == {"a": 1}
    assert not log.append(str(tmp_path / "log" / "under-a-file"), {"a": 1})


def test_an_inner_limit_does_not_lift_the_outer_one():
    with pytest.raises(limit.TooSlow), limit.seconds(0.2):
        with limit.seconds(60):
            pass
        time.sleep(60)
