name: _checks
requires: [_journal, _shell, _tools]
files:
  - __init__.py
  - baseline.py
  - check.py
  - environment.py
  - execute.py
  - findings.py
  - fixing.py
  - leaks.py
  - node.py
  - outcome.py
  - report.py
  - runner.py
  - steps.py
  - tree_copy.py
  - work.py
