name: _turn
order: 5
# The copy that runs notify may not be the copy that needs the working tree.
every_copy: true
requires: [_paths]
files:
  - __init__.py
  - carried.py
  - compare.py
  - elsewhere.py
  - lock.py
  - marks.py
  - moved.py
  - protected.py
  - reflog.py
  - snapshot.py
events:
  - {event: UserPromptSubmit, timeout: 30}
  - {event: Stop, timeout: 10}
