name: _checks
requires: [_tools, _turn]
files:
  - __init__.py
  - check.py
  - content.py
  - execute.py
  - findings.py
  - no_tests.py
  - noise.py
  - output.py
  - runner.py
