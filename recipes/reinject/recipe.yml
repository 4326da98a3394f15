name: reinject
summary: Give Claude its reminders back after a compaction
default: true
order: 50
files:
  - __init__.py
  - budget.py
events:
  - {event: SessionStart, matcher: compact, timeout: 30}
options:
  file:
    description: The reminders, relative to the project.
    type: string
    default: .claude/reminders.md
  commits:
    description: How many of the last commits to list.
    type: integer
    minimum: 0
    default: 5
