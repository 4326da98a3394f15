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
  - powershell.py
  - reading.py
  - scanner.py
  - wrappers.py
