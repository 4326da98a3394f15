name: _languages
files:
  - README.md
  - __init__.py
  - formatters.json
  - languages.json
  - linters.json
  - places.json
  - signs.py
