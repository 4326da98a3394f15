name: _languages
files:
  - formatters.json
  - languages.json
  - places.json
