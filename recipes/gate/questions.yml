checks:
  type: yaml
  help: Which checks should Claude's work pass?
  ask: false
  when: "{{= 'gate' in recipes or 'reinject' in recipes }}"
  default: {}
gate_usual:
  type: bool
  help: Also run each language's usual checks, where a project has them?
  ask: false
  when: "{{= 'gate' in recipes }}"
  default: true
gate_subagents:
  type: bool
  help: Check a subagent's work before it finishes too?
  ask: false
  when: "{{= 'gate' in recipes }}"
  default: false
gate_commit:
  type: bool
  help: Run checks before Claude commits too?
  ask: false
  when: "{{= 'gate' in recipes }}"
  default: false
