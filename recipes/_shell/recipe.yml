name: _shell
files:
  - __init__.py
  - compounds.py
  - escapes.py
  - grammar.py
  - limits.py
  - nodes.py
  - scanner.py
