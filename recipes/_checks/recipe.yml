name: _checks
requires: [_shell, _tools, _turn]
files:
  - __init__.py
  - check.py
  - child.py
  - content.py
  - execute.py
  - findings.py
  - judgement.py
  - likeness.py
  - memory.py
  - node.py
  - noise.py
  - outcome.py
  - python.py
  - redirect/sitecustomize.py
  - report.py
  - runner.py
  - steps.py
  - verdict.py
  - work.py
