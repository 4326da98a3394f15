name: _tools
files:
  - __init__.py
  - output.py
  - trouble.py
