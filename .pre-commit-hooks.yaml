- id: hookgen-verify
  name: hookgen verify
  description: Checks that the Claude Code hooks are on, and are what hookgen released.
  entry: hookgen verify --scope project
  language: python
  # A deleted file is passed to no hook, so this cannot wait for a matching one.
  always_run: true
  pass_filenames: false
