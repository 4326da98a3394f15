name: _credentials
files:
  - __init__.py
  - diagnose.py
  - formats.py
  - placeholders.py
  - redaction.py
