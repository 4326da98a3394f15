import json
import os

import pytest

from recipes import snapshot


@pytest.fixture
def shop(project):
    return project.install("snapshot", "reinject")


def folder(project):
    return project.state / "sessions" / project.session / "snapshots"


def compact(project, transcript=b'{"n": 1}\n'):
    """The events of one compaction, in the client's order. Returns SessionStart's answer."""
    file = project.home / "transcript.jsonl"
    if transcript:
        file.write_bytes(transcript)
    assert project.fire("PreCompact", trigger="auto", transcript_path=str(file)).silent
    answer = project.fire("SessionStart", source="compact")
    assert project.fire("PostCompact", trigger="auto", compact_summary="Résumé").silent
    return answer


def timeline(project):
    lines = (folder(project) / "timeline.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def test_each_compaction_is_saved_privately_outside_the_project(shop):
    before = shop.snapshot()
    compact(shop, b"first \xff\n")
    compact(shop, b"second\n")
    saved = shop.snapshot(folder(shop))
    assert saved["001-transcript.jsonl"] == b"first \xff\n"
    assert saved["002-transcript.jsonl"] == b"second\n"
    assert saved["002-summary.md"].decode() == "Résumé"
    assert [entry["file"] for entry in timeline(shop)][1:3] == [
        "001-summary.md",
        "002-transcript.jsonl",
    ]
    assert not any(path.stat().st_mode & 0o077 for path in [folder(shop), *folder(shop).iterdir()])
    assert shop.snapshot() == before


def test_claude_is_told_where_even_when_the_reminders_fill_the_limit(shop):
    shop.write({".claude/reminders.md": "A rule.\n" * 3000})
    context = compact(shop).context
    assert str(folder(shop) / "001-transcript.jsonl") in context
    assert "A rule." in context
    assert len(context) < 10_000


def test_the_size_is_bounded_and_the_newest_lines_stay(shop):
    shop.configure(snapshot={"max_megabytes": 0.01})
    transcript = b"".join(b'{"n": %d}\n' % number for number in range(5000))
    compact(shop, transcript)
    compact(shop, transcript)
    assert sum(map(len, shop.snapshot(folder(shop)).values())) < 10_000
    kept = (folder(shop) / "002-transcript.jsonl").read_bytes()
    assert kept.startswith(b'{"n"')
    assert transcript.endswith(kept)
    assert timeline(shop)[2]["dropped"] == len(transcript) - len(kept)


def test_all_conversations_together_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "ALL_CONVERSATIONS_BYTES", 25)
    files = [tmp_path / name / "snapshots" / "001-transcript.jsonl" for name in "abc"]
    for age, file in enumerate(files):
        file.parent.mkdir(parents=True)
        file.write_bytes(b"x" * 10)
        os.utime(file, (100 - age, 100 - age))
    snapshot.trim(files[0].parent, 20)
    assert [file.exists() for file in files] == [True, True, False]


def test_with_no_transcript_the_summary_is_still_saved(shop):
    assert "is saved" not in compact(shop, None).context
    assert (folder(shop) / "001-summary.md").exists()


def test_a_state_folder_that_cannot_be_written_does_not_block_the_compaction(shop):
    shop.write({"file": "x"})
    file = str(shop.root / "file")
    answer = shop.fire("PreCompact", transcript_path=file, env={"XDG_STATE_HOME": file})
    assert (answer.status, answer.decision) == (0, "")
    assert "nothing was saved" in answer.message
