name: _tools
requires: [_journal, _languages]
files:
  - __init__.py
  - choice.py
  - history.py
  - likeness.py
  - output.py
  - runner.py
  - signs.py
  - source.py
  - tables.py
  - tool.py
  - trouble.py
