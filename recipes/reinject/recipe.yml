name: reinject
summary: Give Claude your request and its reminders after a compaction
default: true
order: 50
requires: [_credentials]
files:
  - __init__.py
events:
  - {event: SessionStart, matcher: compact, timeout: 30}
  - {event: InstructionsLoaded, matcher: nested_traversal|path_glob_match, timeout: 10}
  - {event: UserPromptSubmit, timeout: 10}
options:
  file:
    description: The reminders, relative to the project.
    type: string
    default: .claude/reminders.md
    x-inside: true
  commits:
    description: How many of the last commits to list. Claude Code lists five itself.
    type: integer
    minimum: 0
    default: 0
