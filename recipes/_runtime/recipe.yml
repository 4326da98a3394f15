name: _runtime
requires: [_health]
files:
  - __init__.py
  - config.py
  - copies.py
  - decision.py
  - dispatch.py
  - event.py
  - failure.py
  - log.py
  - main.py
  - merge.py
  - patterns.py
  - process.py
  - state.py
  - wire.py
  - worktree.py
