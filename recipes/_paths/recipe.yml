name: _paths
files:
  - __init__.py
  - generated.py
