name: _paths
files:
  - __init__.py
  - agreed.py
  - generated.py
