name: _checks
requires: [_journal, _shell, _tools]
files:
  - __init__.py
  - baseline.py
  - check.py
  - child.py
  - environment.py
  - execute.py
  - findings.py
  - history.py
  - leaks.py
  - node.py
  - noise.py
  - outcome.py
  - report.py
  - runner.py
  - runners.py
  - steps.py
  - tree_copy.py
  - trial.py
  - verdict.py
  - work.py
