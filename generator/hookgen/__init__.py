"""Scaffolds Claude Code hooks. Its commands and file formats are public; its modules are not."""
