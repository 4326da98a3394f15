name: _languages
files: [languages.json, formatters.json, places.json]
