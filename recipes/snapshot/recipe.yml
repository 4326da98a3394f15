name: snapshot
summary: Keep a private copy of what each compaction drops
default: false
order: 48
files:
  - __init__.py
events:
  - {event: PreCompact, timeout: 30}
  - {event: PostCompact, timeout: 10}
  - {event: SessionStart, matcher: compact, timeout: 10}
options:
  max_megabytes:
    description: The most that one conversation's snapshots may take. The oldest go first.
    type: number
    minimum: 0.01
    default: 50
