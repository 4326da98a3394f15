guard_level:
  type: str
  help: How careful should the guard be?
  choices:
    relaxed - refuse the worst, ask about lost data: relaxed
    standard - refuse what is never meant, ask about the rest: standard
    strict - refuse most risks, and block Claude if the guard cannot run: strict
  default: standard
  when: "{{= 'guard' in recipes }}"
guard_protect:
  type: yaml
  help: Which files should Claude ask about before it changes them?
  default: []
  ask: false
  when: "{{= 'guard' in recipes }}"
