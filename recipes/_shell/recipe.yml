name: _shell
files:
  - __init__.py
  - arguments.py
  - calls.py
  - compounds.py
  - escapes.py
  - grammar.py
  - limits.py
  - nodes.py
  - reading.py
  - scanner.py
  - wrappers.py
