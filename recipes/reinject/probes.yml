shows: the reminders come back after a compaction
files:
  reminders.md: "Prices are kept in cents.\n"
options: {file: reminders.md}
passes:
  - {event: SessionStart, payload: {source: clear}}
acts:
  - event: SessionStart
    payload: {source: compact}
    expect: {client: kept in cents}
live:
  - expect: {model_lacks: kept in cents}
  - {prompt: /compact, turns: [<summary>A summary.</summary>]}
  - expect: {model: kept in cents}
