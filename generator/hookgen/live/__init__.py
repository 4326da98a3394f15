"""Proves that recipes work: in a scratch project, alone or under the real Claude Code."""
