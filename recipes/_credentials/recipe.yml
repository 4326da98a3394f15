name: _credentials
files:
  - __init__.py
  - formats.py
  - placeholders.py
  - redaction.py
