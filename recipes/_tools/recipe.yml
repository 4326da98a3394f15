name: _tools
requires: [_journal, _languages]
files:
  - __init__.py
  - likeness.py
  - runner.py
  - source.py
  - tool.py
  - trouble.py
