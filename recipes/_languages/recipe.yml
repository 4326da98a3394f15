name: _languages
files:
  - formatters.json
  - languages.json
  - linters.json
  - places.json
