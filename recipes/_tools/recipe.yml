name: _tools
files:
  - __init__.py
