"""Proves that recipes work: in a scratch project, alone or under a real agent."""
