import pytest

pytestmark = pytest.mark.slow


def test_a_real_compaction_is_saved_and_the_model_learns_where(project):
    project.install("snapshot")
    first = project.client.run(["hello"], "Prices are kept in cents.")

    project.client.compact(first.session)

    folder = project.state / "sessions" / first.session / "snapshots"
    assert "Prices are kept in cents." in (folder / "001-transcript.jsonl").read_text()
    assert "A scripted summary." in (folder / "001-summary.md").read_text()
    assert str(folder) in project.client.run(["ok"], resume=first.session).shown()
