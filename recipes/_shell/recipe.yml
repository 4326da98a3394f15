name: _shell
files:
  - __init__.py
  - arguments.py
  - calls.py
  - git_command.py
  - grammar.py
  - nodes.py
  - powershell.py
  - reading.py
  - scanner.py
  - wrappers.py
