name: _tools
requires: [_languages]
files:
  - __init__.py
  - choice.py
  - exclusions.py
  - likeness.py
  - output.py
  - runner.py
  - signs.py
  - source.py
  - tool.py
  - trouble.py
