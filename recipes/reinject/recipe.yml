name: reinject
summary: Give Claude its reminders back after a compaction
default: true
order: 50
files:
  - __init__.py
  - budget.py
  - loaded.py
  - reminders.py
events:
  - {event: SessionStart, matcher: compact, timeout: 30}
  - {event: InstructionsLoaded, matcher: nested_traversal|path_glob_match, timeout: 10}
options:
  file:
    description: The reminders, relative to the project.
    type: string
    default: .claude/reminders.md
    x-inside: true
  commits:
    description: How many of the last commits to list.
    type: integer
    minimum: 0
    default: 5
