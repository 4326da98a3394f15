shows: a compaction's transcript and summary are saved
files:
  transcript.jsonl: "{\"text\": \"said before\"}\n"
passes:
  - {event: SessionStart, payload: {source: compact}}
acts:
  - event: PreCompact
    payload: {trigger: manual, transcript_path: "${project}/transcript.jsonl"}
    expect: &saved
      files: {"${state}/sessions/*/snapshots/*-transcript.jsonl": said before}
live:
  - prompt: This was said before.
  - prompt: /compact
    turns: [<summary>A summary.</summary>]
    expect: *saved
