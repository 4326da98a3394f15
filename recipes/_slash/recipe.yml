name: _slash
order: 90
files:
  - __init__.py
events:
  # A plugin's skill is called PLUGIN:hookgen.
  - {event: UserPromptExpansion, matcher: "(^|:)hookgen$", timeout: 120}
