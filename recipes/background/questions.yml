background_command:
  type: str
  help: Which slow check should run in the background? (Enter for none yet)
  when: "{{= 'background' in recipes }}"
  default: ""
