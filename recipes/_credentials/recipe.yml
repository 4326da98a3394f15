name: _credentials
files:
  - __init__.py
  - files.py
  - formats.py
  - names.py
  - placeholders.py
  - redaction.py
  - sources.py
  - values.py
