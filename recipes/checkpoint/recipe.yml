name: checkpoint
summary: Copy uncommitted work, so that `hookgen undo` can bring it back
default: true
# After all that rewrites files at Stop.
order: 65
# Whichever installation records a call also looks for what vanished in it.
every_copy: true
requires: [_credentials, _journal, _paths]
needs: [changes]
files:
  - __init__.py
  - cli.py
  - dropped.py
  - git_advice.py
  - goals.py
  - notice.py
  - plan.py
  - report.py
  - restore.py
  - survival.py
  - undo.py
  - vanished.py
events:
  - {event: UserPromptSubmit, timeout: 30}
  - {event: PreToolUse, matcher: &writers Bash|Monitor|PowerShell|Edit|Write|NotebookEdit|mcp__.*, timeout: 30}
  - {event: PostToolUse, matcher: *writers, timeout: 30}
  - {event: PostToolUseFailure, matcher: *writers, timeout: 30}
  - {event: Interrupt, timeout: 30}
  - {event: SubagentStop, timeout: 30}
  - {event: Stop, timeout: 60}
options:
  exclude:
    description: Patterns of files that are never copied, and that an undo leaves alone.
    type: array
    items: {type: string}
    default: []
  max_file_mb:
    description: The largest modified or untracked file to copy, in megabytes.
    type: number
    minimum: 0
    default: 25
  max_ignored_mb:
    description: The largest file to copy among those that git ignores, in megabytes.
    type: number
    minimum: 0
    default: 10
  max_files:
    description: The most files that one checkpoint copies. Those that equal HEAD do not count.
    type: integer
    minimum: 1
    default: 10000
  max_total_mb:
    description: The size of a worktree's store, in megabytes. One checkpoint may take half of it.
    type: number
    minimum: 0.1
    default: 1000
  keep_days:
    description: How long a checkpoint is kept.
    type: number
    minimum: 0
    default: 14
  report_vanished:
    description: Tell you and Claude when uncommitted work vanishes in one of its calls.
    type: boolean
    default: true
