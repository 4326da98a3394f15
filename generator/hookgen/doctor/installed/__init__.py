"""Checks of the copies of hookgen's hooks that apply in a folder."""
