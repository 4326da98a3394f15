name: _languages
files:
  - README.md
  - formatters.json
  - languages.json
  - linters.json
  - places.json
