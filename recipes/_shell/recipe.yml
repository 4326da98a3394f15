name: _shell
files:
  - __init__.py
  - arguments.py
  - calls.py
  - grammar.py
  - nodes.py
  - powershell.py
  - reading.py
  - scanner.py
  - wrappers.py
