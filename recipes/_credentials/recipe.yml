name: _credentials
requires: [_paths]
files:
  - __init__.py
  - masker.py
  - names.py
  - redaction.py
  - sources.py
  - values.py
