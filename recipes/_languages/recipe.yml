name: _languages
files: [languages.json]
