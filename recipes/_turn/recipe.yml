name: _turn
order: 5
# Each installation records what its own recipes need.
every_copy: true
requires: [_paths]
files:
  - __init__.py
  - carried.py
  - compare.py
  - elsewhere.py
  - index.py
  - listing.py
  - marks.py
  - moved.py
  - protected.py
  - record.py
  - reflog.py
  - texts.py
events:
  - {event: UserPromptSubmit, timeout: 30}
  - {event: PostToolUse, matcher: Edit|Write|NotebookEdit, timeout: 10, if: {needed: edits}}
  - {event: Stop, timeout: 10}
