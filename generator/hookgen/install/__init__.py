"""Installations: their scopes, the plans that change them, and applying those plans."""
