guard_level:
  type: str
  help: How careful is the guard?
  choices:
    relaxed - refuse the worst, ask about lost data: relaxed
    standard - refuse more, ask about any risk: standard
    strict - refuse most risks, block Claude if broken: strict
  default: standard
  when: "{{= 'guard' in recipes }}"
guard_protect:
  type: yaml
  help: Which files should Claude ask before changing?
  default: []
  ask: false
  when: "{{= 'guard' in recipes }}"
