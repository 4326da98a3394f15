name: _journal
order: 5
# Each installation records what its own recipes need.
every_copy: true
requires: [_credentials, _paths, _shell]
files:
  - __init__.py
  - capture.py
  - change.py
  - compare.py
  - contents.py
  - ledger.py
  - links.py
  - proposed.py
  - prune.py
  - recorder.py
  - records.py
  - rewriting.py
  - store.py
  - survey.py
  - tracker.py
events:
  - {event: UserPromptSubmit, timeout: 30}
  # Last, once it is known whether the call may run, and with what input.
  - event: PreToolUse
    matcher: &writers Bash|Monitor|PowerShell|Edit|Write|NotebookEdit|mcp__.*
    timeout: 30
    order: 100
    if: {needed: changes}
  - {event: PreSkillShellCommand, matcher: Bash|PowerShell, timeout: 30, order: 100, if: {needed: changes}}
  - {event: PostToolUse, matcher: *writers, timeout: 30, if: {needed: changes}}
  - {event: PostToolUseFailure, matcher: *writers, timeout: 30, if: {needed: changes}}
  - {event: Interrupt, timeout: 30, if: {needed: changes}}
  - {event: SubagentStop, timeout: 30, if: {needed: changes}}
  - {event: Stop, timeout: 30}
