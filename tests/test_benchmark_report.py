import pytest

from benchmarks.timing import Row, report


@pytest.mark.parametrize(("took", "status", "word"), [(9, 0, "met"), (11, 1, "missed")])
def test_a_missed_target_fails_the_run(capsys, took, status, word):
    assert report([Row("With a target", took, target=10), Row("Without", 99)]) == status
    assert f"| With a target | {took}.0 ms |  | 10 ms, {word} |" in capsys.readouterr().out
