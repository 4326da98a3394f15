name: _credentials
requires: [_paths]
files:
  - __init__.py
  - files.py
  - formats.py
  - names.py
  - placeholders.py
  - redaction.py
  - sources.py
  - values.py
