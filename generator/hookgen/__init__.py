"""Scaffolds Claude Code hooks. The command line and the file formats are public; modules are not."""
